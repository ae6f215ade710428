// One placement on one cluster: its canaries, its objects that are not healthy, and the releases that failed there.
import { h } from "./dom.js";
import { chain, linkTo, number, pill, prose, statePill } from "./parts.js";
import { plots } from "./plot.js";

const ANALYSIS_TONES = { Running: "busy", Successful: "ok", Failed: "bad", Error: "bad" };

// stateWith tells a cluster that is healthy only because it has rolled back from one that never failed.
export const stateWith = (cluster, failures) => (cluster.state === "Healthy" && failures.some(({ release }) => release > cluster.release) ? "RolledBack" : cluster.state);

// card has kept measurements only for what the cluster no longer reports itself.
export function card({ tenant, name, cluster, title, failures = [], kept = [], isChosen }) {
  const rollouts = (cluster.rollouts ?? []).filter((rollout) => rollout.step);
  const isLive = ({ namespace, rollout }) => (rollout ? rollouts.some((live) => live.namespace === namespace && live.name === rollout && live.readings) : cluster.analysis);
  const earlier = failures.filter(({ release }) => release !== cluster.release);
  return h("article.card.cluster", { key: `${tenant}/${name}/${cluster.name}`, class: `${isChosen ? "chosen" : ""} ${failures.length > 0 ? "failed" : ""}`, "data-cluster": cluster.name },
    h("div.row.wrap", title, h("span.muted.grow", cluster.release && `#${cluster.release}`), statePill(stateWith(cluster, failures))),
    earlier.map(({ release, causes, measured = [] }) => h("div.canary", { key: release },
      h("p.note.bad", h("a", { href: linkTo.release(tenant, name, release) }, `Release ${release}`), " failed here"), chain(causes), measured.map(keptPlots))),
    rollouts.map(canary),
    earlier.length === 0 && kept.filter((measured) => !isLive(measured)).map(keptPlots),
    cluster.analysis && analysis(cluster.analysis),
    cluster.message && h("p.message", earlier.length > 0 && "Now: ", prose(cluster.message)),
    unhealthy(cluster));
}

export const keptPlots = ({ namespace, rollout, readings }) =>
  h("div.canary", h("div.muted", `${rollout ? `${namespace}/${rollout}` : "Stage analysis"}, as last measured`), plots(readings));

function canary({ namespace, name, step, weight = 0, readings = [] }) {
  return h("div.canary",
    h("div.row", h("span.muted.grow.clip", `${namespace}/${name} · ${step}`), h("span.muted", "weight"), h("strong.weight", `${weight}%`)),
    h("svg.bar", { viewBox: "0 0 100 1", preserveAspectRatio: "none", role: "img", "aria-label": `canary weight ${weight}%` }, h("rect.busy", { width: weight, height: 1 })),
    plots(readings));
}

// analysis is that of the cluster's stage.
function analysis({ phase, accepted, message, readings = [] }) {
  return h("div.canary.analysis",
    h("div.row", h("span.muted.grow.clip", "Stage analysis"), pill(ANALYSIS_TONES[phase] ?? "warn", phase, accepted && ", accepted")),
    plots(readings),
    message && h("p.message", message));
}

// unhealthy is left out if the cluster's message is about the only such object.
function unhealthy({ unhealthy: objects = [], unhealthyCount = 0 }) {
  return unhealthyCount > 1 && h("ul.unhealthy", { "aria-label": "Objects that are not healthy" },
    objects.map(({ kind, namespace, name, reason, podReason, message }) =>
      h("li", `${kind} `, h("strong", namespace ? `${namespace}/${name}` : name), h("span.muted", ` ${[reason, podReason, message].filter(Boolean).join(": ")}`))),
    unhealthyCount > objects.length && h("li.muted", `and ${number(unhealthyCount - objects.length)} more`));
}

// evidence is what a stage's canaries have counted for one metric.
export const evidence = ({ subject, message }) => h("p.evidence", { key: subject }, h("span.muted", `${subject}: `), message);
