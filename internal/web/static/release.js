// One release: why it failed or what it waits for, its way through the stages, and who did what.
import { evidence, keptPlots } from "./card.js";
import { action } from "./confirm.js";
import { h } from "./dom.js";
import { chain, count, crumbs, linkTo, number, phasePill, pill, prose, toneOfPhase, when } from "./parts.js";
import { commitOf, shortRevision } from "./sources.js";
import { records, why } from "./why.js";

export function releasePage(r, view) {
  const { tenant, placement: name, failure } = r;
  const from = r.phase === "Progressing" ? "running" : r.previous;
  const times = [r.startTime && `started ${when(r.startTime)}`, r.completionTime && `ended ${when(r.completionTime)}`];
  return [
    crumbs(tenant, name, `Release ${r.number}`),
    h("div.heading",
      h("h1", `${name} #${r.number}`), phasePill(r.phase), r.stable && pill("idle", "Stable"), r.expedited && pill("warn", `Expedited: ${r.expedited}`),
      h("div.actions.grow", r.offers.map((offer) => action(tenant, name, offer)), h("a.button", { href: linkTo.diff(tenant, name, { from, to: r.number }) }, "Diff"))),
    h("div.subtitle", commitOf(r.commit),
      h("p.muted", [shortRevision(r.revision), r.attempt > 1 && `attempt ${r.attempt}`, r.by && `by ${r.by}`, ...times].filter(Boolean).join(" · "))),
    failure && h("section.card.why.bad.failure", { key: "failure", "aria-label": "Why it was rejected" },
      h("div",
        h("strong", failure.cluster ? ["It failed on ", h("a", { href: linkTo.cluster(failure.cluster) }, failure.cluster)] : "It was rejected"),
        chain(failure.causes)),
      failure.measured?.length > 0 && h("div.plots", failure.measured.map(keptPlots))),
    r.why ? why(failure ? withoutCauses(r.why, failure) : r.why, toneOfPhase(r.phase)) : !failure && h("p.card.why", { class: toneOfPhase(r.phase) }, prose(r.message)),
    h("div.heading", { key: "stages" }, h("h2", "Stages")),
    h("div.stages", r.stages.map((own, i) => stage(r, own, !r.stages[i + 1]?.startTime, view))),
    r.records.length > 0 && [h("div.heading", { key: "records" }, h("h2", "Who did what")), h("div.card.padded", records(r.records))],
  ];
}

// withoutCauses leaves out of an explanation what the failure above it has said.
const withoutCauses = (explanation, { causes }) => (explanation.causes.includes(causes.at(-1)) ? { ...explanation, causes: [] } : explanation);

function stagePill(r, { startTime, completionTime, healthy, clusters }, isLastStarted) {
  if (completionTime) return pill("ok", "Passed");
  if (!startTime) return pill("idle", r.phase === "Progressing" ? "Not started" : "Not reached");
  if (r.phase === "Progressing") return pill("busy", `${number(healthy)} of ${number(clusters)} healthy`);
  return r.failure && isLastStarted ? pill("bad", "Rejected") : pill("idle", "Stopped");
}

function stage(r, own, isLastStarted, view) {
  const { name, clusters, startTime, completionTime, measured = [] } = own;
  const others = Map.groupBy(measured.filter(({ cluster }) => cluster !== r.failure?.cluster), ({ cluster }) => cluster);
  return h("section.stage", { key: name, class: name === view.stage ? "chosen" : "", "aria-label": `Stage ${name}` },
    h("header",
      h("div.row.wrap", h("h3.grow.name", h("a", { href: `${linkTo.release(r.tenant, r.placement, r.number)}/stages/${name}` }, name)), stagePill(r, own, isLastStarted)),
      h("p.muted", [count(clusters, "cluster"), startTime && `started ${when(startTime)}`, completionTime && `passed ${when(completionTime)}`].filter(Boolean).join(" · ")),
      own.evidence?.map(evidence)),
    [...others].map(([cluster, all]) => h("article.card.cluster", { key: cluster, class: cluster === view.cluster ? "chosen" : "" },
      h("a.name", { href: linkTo.placement(r.tenant, r.placement, { cluster }) }, cluster), all.map(keptPlots))));
}
