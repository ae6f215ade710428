// The answer of `slipway why`, and who did what.
import { h } from "./dom.js";
import { chain, prose, when } from "./parts.js";

export function why({ release, answer, causes, notes = [], next }, tone, header) {
  return h("section.card.why", { key: header ? release : "why", class: tone, "data-release": release, "aria-label": header ? `Release ${release}` : "Why" },
    header,
    h("div", h("strong", prose(answer)), chain(causes), notes.map((note) => h("p.muted", prose(note)))),
    next.length > 0 && h("dl.roomy", next.map(({ effect, command }) => [h("dt", `To ${effect}`), h("dd", h("code", command))])));
}

export const records = (all) => all.length > 0 && h("ul.records", all.map(({ by, time, message }) =>
  h("li", message, h("span.muted", by && ` · ${by}`, ` · ${when(time)}`))));
