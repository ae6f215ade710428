// One placement: why it is not done, its stages from left to right, and its history.
import { card, evidence, stateWith } from "./card.js";
import { action } from "./confirm.js";
import { h } from "./dom.js";
import { freezeList } from "./freezes.js";
import { bar, crumbs, filterBox, linkTo, matches, more, nothing, phasePill, pill, prose, stateOf, tally, toneOfPhase, URGENCIES, when } from "./parts.js";
import { gateWords, stageSummary } from "./pipeline.js";
import { commitOf, shortRevision } from "./sources.js";
import { records, why } from "./why.js";

// How many of a stage's clusters have a card at first, and how many more each time.
const CARDS = 4;
const MORE = 25;

export function placementPage(p, view, set) {
  const columns = [
    ...p.stages.map((stage) => ({ ...stage, summary: p.pipeline?.find(({ name }) => name === stage.name) })),
    ...(p.unstaged ? [{ name: "In no stage", clusters: p.unstaged }] : []),
    ...(p.leaving ? [{ name: "Leaving", clusters: p.leaving }] : []),
  ];
  const isLarge = columns.some((column) => column.clusters.length > CARDS);
  const hasMatch = columns.some((column) => column.clusters.some((cluster) => isFound(p, cluster, view)));
  const latestRollback = p.offers.findLast((offer) => offer.command.verb === "rollback");
  // In a queue, each release has its buttons beside its own explanation.
  const offers = p.offers.filter((offer) => (offer.command.verb === "rollback" ? offer === latestRollback && p.phase === "Succeeded" : !p.queue));
  return [
    crumbs(p.tenant, p.name),
    h("div.heading",
      h("h1", p.name),
      phasePill(p.phase),
      p.release && h("span.muted", h("a", { href: linkTo.release(p.tenant, p.name, p.release) }, `release ${p.release}`),
        p.revision && ` · ${shortRevision(p.revision)}`, p.attempt > 1 && ` · attempt ${p.attempt}`, p.by && ` · by ${p.by}`),
      p.held && pill("warn", "Held"), p.suspended && pill("warn", "Suspended"), p.removing && pill("warn", "Being removed"),
      p.source?.ready === false && pill("warn", "Source not ready"),
      p.expedited && pill("warn", `Expedited: ${p.expedited}`),
      h("div.actions.grow", offers.map((offer) => action(p.tenant, p.name, offer)))),
    freezeList(p.tenant, p.freezes),
    p.queue ? h("div.queue", explanations(p).map((explanation) => queued(p, explanation))) : why(p.why, URGENCIES[p.urgency].tone),
    columns.length > 0 && h("div.heading", { key: "stages" },
      h("h2.grow", "Stages"), (isLarge || view.filter !== undefined) && filterBox("Clusters, by name or state", view.filter ?? "", (filter) => set({ filter }))),
    view.filter && !hasMatch && nothing(`No cluster matches “${view.filter}”.`, () => set({ filter: "" })),
    h("ol.stages", columns.map((column) => stage(p, column, view, set))),
    p.history.length > 0 && [h("div.heading", { key: "history" }, h("h2", "History")), history(p)],
  ];
}

// explanations has the oldest release first, since the others wait behind it.
const explanations = (p) => [p.why, ...(p.why.earlier ?? [])].toReversed();

// queued is one release of a queue: where it is, why, and what can be done to it.
function queued(p, explanation) {
  const release = p.history.find(({ number }) => number === explanation.release) ?? {};
  const { stage, started } = p.queue.find(({ number }) => number === release.number) ?? {};
  const offers = p.offers.filter(({ command }) => command.release.number === release.number && command.verb !== "rollback");
  const where = release.phase === "Progressing" && stage && `${started ? "in" : "waits for"} ${stage}`;
  return why({ ...explanation, next: [] }, toneOfPhase(release.phase), h("header.row",
    h("h2", h("a", { href: linkTo.release(p.tenant, p.name, release.number) }, `#${release.number}`)), phasePill(release.phase),
    h("span.muted.grow.name", [where, shortRevision(release.revision), release.commit?.subject, release.by && `by ${release.by}`].filter(Boolean).join(" · ")),
    h("div.actions", offers.map((offer) => action(p.tenant, p.name, offer)))));
}

const failuresOn = (p, cluster) => (p.failures ?? []).filter((failure) => failure.cluster === cluster.name);
const stateOn = (p, cluster) => stateWith(cluster, failuresOn(p, cluster));
const isFound = (p, cluster, view) => matches(`${cluster.name} ${stateOf(stateOn(p, cluster)).words}`, view.filter);

function stage(p, column, view, set) {
  const { name, clusters, summary } = column;
  const states = clusters.map((cluster) => stateOn(p, cluster));
  const keptFor = (cluster) => p.measured[cluster.release]?.filter((measured) => measured.cluster === cluster.name) ?? [];
  const urgency = (cluster) => (cluster.name === view.cluster ? 8 : cluster.name === p.why.cluster ? 7 : stateOf(stateOn(p, cluster)).urgency + (keptFor(cluster).length > 0 ? 0.5 : 0));
  const found = clusters.filter((cluster) => isFound(p, cluster, view));
  const room = view.room?.[name] ?? CARDS;
  const shown = clusters.length > CARDS ? found.toSorted((a, b) => urgency(b) - urgency(a)).slice(0, room) : found;
  return h("li.stage", { key: name, class: clusters.length > 1 ? "wide" : "" },
    h("header",
      summary ? stageSummary(p.tenant, p.name, summary, "h3") : h("h3", name),
      h("p.muted", [p.loading ? "Loading its clusters…" : tally(states), ...gateWords(summary?.gate ?? {})].filter(Boolean).join(" · ")),
      column.evidence?.map(evidence),
      clusters.length > CARDS ? map(clusters, states, view, set) : clusters.length > 0 && bar(states)),
    h("div.clusters", shown.map((cluster) => card({
      tenant: p.tenant, name: p.name, cluster, failures: failuresOn(p, cluster), kept: keptFor(cluster), isChosen: cluster.name === view.cluster,
      title: h("a.name", { href: linkTo.cluster(cluster.name) }, cluster.name),
    }))),
    more(found.length - shown.length, "cluster", () => set({ room: { ...view.room, [name]: room + MORE } })));
}

// map has a square for each cluster, in release order. By keyboard, the filter does what a click does.
function map(clusters, states, view, set) {
  const across = clusters.length > 300 ? 64 : 32;
  return h("svg.map", { viewBox: `0 0 ${across} ${Math.ceil(clusters.length / across)}`, role: "img", "aria-label": tally(states) },
    clusters.map(({ name }, i) => h("rect",
      { class: stateOf(states[i]).tone + (name === view.cluster ? " chosen" : ""), x: i % across, y: Math.floor(i / across), width: 0.82, height: 0.82, rx: 0.16, onclick: () => set({ cluster: name, filter: "" }) },
      h("title", `${name}: ${stateOf(states[i]).words}`))));
}

function history(p) {
  const rows = p.history.map((release, i) => {
    const offer = p.offers.find(({ command }) => command.to === release.number);
    const from = release.phase === "Progressing" ? "running" : p.history[i - 1]?.number ?? 0;
    return h("tr", { key: release.number },
      h("th", { scope: "row" }, h("div.row", h("a", { href: linkTo.release(p.tenant, p.name, release.number) }, `#${release.number}`), release.stable && pill("idle", "Stable"))),
      h("td", phasePill(release.phase)),
      h("td.revision", shortRevision(release.revision), commitOf(release.commit)),
      h("td.muted.nowrap", release.startTime && when(release.startTime)),
      h("td.wide", h("p.message", release.expedited && `Expedited: ${release.expedited}. `, prose(release.message)), records(release.records)),
      h("td", h("div.actions",
        offer && action(p.tenant, p.name, offer),
        h("a.button", { href: linkTo.diff(p.tenant, p.name, { from, to: release.number }), "aria-label": `Diff of release ${release.number}` }, "Diff"))));
  });
  return h("div.card", h("table.history",
    h("thead", h("tr", ["Release", "Phase", "Revision", "Started", "Message", "Actions"].map((title) => h("th", { scope: "col" }, title)))),
    h("tbody", rows.toReversed())));
}
