// One placement: why it is not done, its stages from left to right, and its history.
import { confirm } from "./confirm.js";
import { h } from "./dom.js";
import { bar, filterBox, freezeList, linkTo, matches, number, phasePill, pill, prose, stateOf, statePill, tally, toneOfPlacement, when } from "./parts.js";
import { plots } from "./plot.js";
import { commitOf, shortRevision } from "./sources.js";

// How many of a stage's clusters have a card at first, and how many more each time.
const CARDS = 4;
const MORE = 25;

export function placementPage(p, view, set) {
  const columns = [
    ...p.stages.map((stage, i) => ({ ...stage, gate: p.gates[i] })),
    ...(p.unstaged ? [{ name: "In no stage", clusters: p.unstaged }] : []),
    ...(p.leaving ? [{ name: "Leaving", clusters: p.leaving }] : []),
  ];
  const isLarge = columns.some((column) => column.clusters.length > CARDS);
  const latestRollback = p.offers.findLast((offer) => offer.command.verb === "rollback");
  // In a queue, each release has its buttons beside its own explanation.
  const offers = p.offers.filter((offer) => (offer.command.verb === "rollback" ? offer === latestRollback && p.phase === "Succeeded" : !p.queue));
  return [
    h("nav.crumbs", h("a", { href: "#/" }, "Fleet"), " / ", p.name),
    h("div.heading",
      h("h1", p.name),
      phasePill(p.phase),
      p.release && h("span.muted", `release ${p.release}`, p.revision && ` · ${shortRevision(p.revision)}`, p.attempt > 1 && ` · attempt ${p.attempt}`, p.by && ` · by ${p.by}`),
      p.held && pill("warn", "Held"), p.suspended && pill("warn", "Suspended"), p.removing && pill("warn", "Being removed"),
      p.source?.ready === false && pill("warn", "Source not ready"),
      p.expedited && pill("warn", `Expedited: ${p.expedited}`),
      h("div.actions.grow", offers.map((offer) => action(p, offer)))),
    commitOf(p.commit),
    freezeList(p.freezes),
    !p.queue && why(p.why, toneOfPlacement(p)),
    columns.length > 0 && h("div.heading", { key: "stages" },
      h("h2.grow", "Stages"), (isLarge || view.filter !== undefined) && filterBox("Clusters, by name or state", view.filter ?? "", (filter) => set({ filter }))),
    h("ol.stages", columns.map((column) => stage(p, column, view, set))),
    p.queue && [h("div.heading", { key: "releases" }, h("h2", "Releases")), h("div.queue", [p.why, ...(p.why.earlier ?? [])].map((explanation) => queued(p, explanation)))],
    p.history.length > 0 && [h("div.heading", { key: "history" }, h("h2", "History")), history(p)],
  ];
}

// A button is keyed by its whole command, so that none changes its meaning under the focus.
function action(p, offer, label = offer.label) {
  const isForward = ["approve", "promote"].includes(offer.command.verb);
  return h("button", { key: JSON.stringify(offer.command), class: isForward ? "primary" : "danger", "data-verb": offer.command.verb, onclick: () => confirm(p.name, offer, isForward) }, label);
}

// queued is one release of a queue: where it is, why, and what can be done to it.
function queued(p, explanation) {
  const release = p.history.find(({ number }) => number === explanation.release) ?? {};
  const { stage, started } = p.queue.find(({ number }) => number === release.number) ?? {};
  const offers = p.offers.filter(({ command }) => command.release.number === release.number && command.verb !== "rollback");
  const where = release.phase === "Progressing" && stage && `${started ? "in" : "waits for"} ${stage}`;
  return why(explanation, toneOfPlacement({ phase: release.phase }), h("header.row",
    h("h3", `#${release.number}`), phasePill(release.phase),
    h("span.muted.grow.clip", [where, release.revision, release.by && `by ${release.by}`].filter(Boolean).join(" · ")),
    h("div.actions", offers.map((offer) => action(p, offer)))));
}

function why({ release, answer, causes, notes = [], next }, tone, header) {
  const chain = causes.reduceRight((deeper, cause) => h("ul.chain", h("li", prose(cause), deeper)), null);
  return h("section.card.why", { key: header ? release : "why", class: tone, "data-release": release, "aria-label": header ? `Release ${release}` : "Why" },
    header,
    h("div", h("strong", prose(answer)), chain, notes.map((note) => h("p.muted", prose(note)))),
    next.length > 0 && h("dl", next.map(({ effect, command }) => [h("dt", `To ${effect}`), h("dd", h("code", command))])));
}

// queuePill is about the release that a stage of a queue has, whichever is the latest.
function queuePill(p, { name, release, gate }) {
  if (!release) return pill("idle", "No release");
  const active = p.queue.find(({ number }) => number === release);
  if (active && active.phase !== "Progressing") return pill("bad", `#${release} ${active.phase.toLowerCase()}`);
  if (active?.stage !== name) return pill("ok", `#${release} passed`);
  if (gate.analysing) return pill("busy", `#${release} analysing`);
  return pill("busy", gate.soakEnd ? `#${release} soaking until ${new Date(gate.soakEnd).toLocaleTimeString()}` : `#${release} updating`);
}

function stagePill(p, column) {
  const { name, started, passed, gate } = column;
  if (!gate) return null;
  if (p.queue) return queuePill(p, column);
  if (p.offers.some((offer) => offer.command.stage === name)) return pill("warn", "Awaits approval");
  if (passed) return pill("ok", "Passed");
  if (p.phase !== "Progressing") return pill("idle", started ? "Stopped" : "Not reached");
  if (gate.analysing) return pill("busy", "Analysing");
  if (gate.soakEnd) return pill("busy", `Soaking until ${new Date(gate.soakEnd).toLocaleTimeString()}`);
  if (started) return pill("busy", "Open");
  return pill("idle", "Not started");
}

function stage(p, column, view, set) {
  const { name, clusters, gate } = column;
  const states = clusters.map((cluster) => cluster.state);
  const urgency = (cluster) => (cluster.name === view.cluster ? 8 : cluster.name === p.why.cluster ? 7 : stateOf(cluster.state).urgency);
  const found = clusters.filter((cluster) => matches(`${cluster.name} ${stateOf(cluster.state).words}`, view.filter));
  const room = view.room?.[name] ?? CARDS;
  const shown = clusters.length > CARDS ? found.toSorted((a, b) => urgency(b) - urgency(a)).slice(0, room) : found;
  const gates = [gate?.needsApproval && (column.started && !p.queue ? "approved" : "needs approval"), gate?.soak && `soaks ${gate.soak.replace(/(?<=[hm])0s$/, "").replace(/(?<=h)0m$/, "")}`,
    gate?.analysis && `analysis ${gate.analysis.join(", ")}`,
    ...(gate?.windows ?? []).map(({ days = ["daily"], from, to, timeZone }) => `${days.join(", ")} ${from}–${to} ${timeZone}`)];
  return h("li.stage", { key: name, class: clusters.length > 1 ? "wide" : "" },
    h("header",
      h("div.row", h("h3.grow.clip", name), stagePill(p, column)),
      h("p.muted", [tally(states), ...gates].filter(Boolean).join(" · ")),
      column.waiting && h("p.waiting", "Waiting: ", column.waiting.map((number) => waiting(p, number))),
      column.evidence?.map(evidence),
      clusters.length > CARDS ? map(clusters, view, set) : bar(states)),
    h("div.clusters", shown.map((cluster) => card(p, cluster, cluster.name === view.cluster))),
    found.length > shown.length && h("button.more", { onclick: () => set({ room: { ...view.room, [name]: room + MORE } }) }, `Show more of the other ${number(found.length - shown.length)}`));
}

// evidence is what the stage's canaries have counted for one metric.
function evidence({ subject, message }) {
  return h("p.evidence", { key: subject }, h("span.muted", `${subject}: `), message);
}

const WAITS = {
  WaitingForApproval: "for approval", WaitingForPruneApproval: "for approval to prune", Queued: "for its turn", OutsideWindow: "for a window",
  Frozen: "for a Freeze to end", WaitingForDependency: "for a dependency",
};

function waiting(p, number) {
  const reason = p.queue?.find((release) => release.number === number)?.reason;
  return pill("warn", [`#${number}`, WAITS[reason]].filter(Boolean).join(" "));
}

// map has a square for each cluster, in release order. By keyboard, the filter does what a click does.
function map(clusters, view, set) {
  const across = clusters.length > 300 ? 64 : 32;
  return h("svg.map", { viewBox: `0 0 ${across} ${Math.ceil(clusters.length / across)}`, role: "img", "aria-label": tally(clusters.map((cluster) => cluster.state)) },
    clusters.map(({ name, state }, i) => h("rect",
      { class: stateOf(state).tone + (name === view.cluster ? " chosen" : ""), x: i % across, y: Math.floor(i / across), width: 0.82, height: 0.82, rx: 0.16, onclick: () => set({ cluster: name, filter: "" }) },
      h("title", `${name}: ${stateOf(state).words}`))));
}

function card(p, cluster, isChosen) {
  const rollouts = (cluster.rollouts ?? []).filter((rollout) => rollout.step);
  return h("article.card.cluster", { key: cluster.name, class: isChosen ? "chosen" : "", "data-cluster": cluster.name },
    h("div.row", h("strong.clip", cluster.name), h("span.muted.grow", cluster.release && `#${cluster.release}`), statePill(cluster.state)),
    rollouts.map(canary),
    p.ended[cluster.name]?.map((rollout) => h("div.canary", h("div.muted", `${rollout.namespace}/${rollout.name}, as last measured`), plots(rollout.readings))),
    cluster.analysis && analysis(cluster.analysis),
    cluster.message && h("p.message", prose(cluster.message)));
}

function canary({ namespace, name, step, weight = 0, readings = [] }) {
  return h("div.canary",
    h("div.row", h("span.muted.grow.clip", `${namespace}/${name} · ${step}`), h("span.muted", "weight"), h("strong.weight", `${weight}%`)),
    h("svg.bar", { viewBox: "0 0 100 1", preserveAspectRatio: "none", role: "img", "aria-label": `canary weight ${weight}%` }, h("rect.busy", { width: weight, height: 1 })),
    plots(readings));
}

const ANALYSIS_TONES = { Running: "busy", Successful: "ok", Failed: "bad", Error: "bad" };

// analysis is that of the cluster's stage.
function analysis({ phase, accepted, message, readings = [] }) {
  return h("div.canary.analysis",
    h("div.row", h("span.muted.grow.clip", "Stage analysis"), pill(ANALYSIS_TONES[phase] ?? "warn", phase, accepted && ", accepted")),
    plots(readings),
    message && h("p.message", message));
}

function records(release) {
  return release.records.length > 0 && h("ul.records", release.records.map(({ by, time, message }) =>
    h("li", message, h("span.muted", by && ` · ${by}`, ` · ${when(time)}`))));
}

function history(p) {
  const rows = p.history.map((release, i) => {
    const offer = p.offers.find(({ command }) => command.to === release.number);
    const from = release.phase === "Progressing" ? "running" : p.history[i - 1]?.number ?? 0;
    return h("tr", { key: release.number },
      h("th", { scope: "row" }, h("div.row", `#${release.number}`, release.stable && pill("idle", "Stable"))),
      h("td", phasePill(release.phase)),
      h("td.revision", shortRevision(release.revision), commitOf(release.commit)),
      h("td.muted.nowrap", release.startTime && when(release.startTime)),
      h("td.wide", h("p.message", release.expedited && `Expedited: ${release.expedited}. `, prose(release.message)), records(release)),
      h("td", h("div.actions",
        offer && action(p, offer, "Roll back to this"),
        h("a.button", { href: linkTo(p.name, { from, to: release.number }), "aria-label": `Diff of release ${release.number}` }, "Diff"))));
  });
  return h("div.card.scroll", h("table.history",
    h("thead", h("tr", ["Release", "Phase", "Revision", "Started", "Message"].map((title) => h("th", { scope: "col" }, title)), h("td"))),
    h("tbody", rows.toReversed())));
}
