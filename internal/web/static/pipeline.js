// The release that each stage has, and what waits for it.
import { h } from "./dom.js";
import { linkTo, number, pill, when } from "./parts.js";
import { commitOf, shortRevision } from "./sources.js";

const STATES = {
  Empty: () => ["idle", "No release"],
  Updating: ({ healthy, clusters }) => ["busy", `Updating, ${number(healthy)} of ${number(clusters)}`],
  Paused: () => ["warn", "Awaits promotion"],
  Soaking: ({ soakEnd }) => ["busy", `Soaking until ${new Date(soakEnd).toLocaleTimeString([], { timeStyle: "short" })}`],
  Analysing: () => ["busy", "Analysing"],
  Passed: () => ["ok", "Passed"],
  RollingBack: () => ["warn", "Rolling back"],
  Rejected: () => ["bad", "Rejected"],
};

const until = (cause) => (cause.until ? `, until ${when(cause.until)}` : "");

const WAITS = {
  WaitingForApproval: () => "approval",
  WaitingForPruneApproval: () => "approval to prune",
  Queued: (cause) => (cause.release ? `#${cause.release}` : "its turn"),
  OutsideWindow: (cause) => `a window${until(cause)}`,
  Frozen: (cause) => `Freeze ${cause.freeze}${until(cause)}`,
  WaitingForDependency: (cause) => `placement ${cause.placement}`,
  Suspended: () => "the suspension to end",
};

export const stageTone = (stage) => (stage.rejected ? "bad" : STATES[stage.state](stage)[0]);

// stageSummary has the stage's name in an element of the given level.
export function stageSummary(tenant, name, stage, level) {
  const { release, rejected, waiting = [] } = stage;
  const link = (to) => h("a", { href: linkTo.release(tenant, name, to) }, `#${to}`);
  const [tone, words] = STATES[stage.state](stage);
  return [
    h("div.row.wrap", h(`${level}.grow.name`, stage.name), rejected && stage.state === "Passed" ? pill("warn", `Back on #${release.number}`) : pill(tone, words)),
    release && h("p.clip", { title: release.revision }, link(release.number), " ", h("span.muted", shortRevision(release.revision))),
    commitOf(release?.commit),
    rejected && h("p.note.bad", link(rejected), " was rejected here"),
    waiting.slice(0, 3).map(({ number, cause, commit }) =>
      h("p.note.warn.waiting", { key: number, title: commit?.subject }, link(number), ` waits for ${WAITS[cause.reason]?.(cause) ?? "its turn"}`)),
    waiting.length > 3 && h("p.muted", `and ${waiting.length - 3} more`),
  ];
}

export const pipeline = (tenant, name, stages) => h("ol.pipeline", { "aria-label": `Stages of ${name}` },
  stages.map((stage) => h("li", { key: stage.name, class: stageTone(stage) }, stageSummary(tenant, name, stage, "strong"))));

// gateWords says what a stage asks of a release.
export const gateWords = ({ needsApproval, soak, analysis, windows = [] }) => [
  needsApproval && "needs approval",
  soak && `soaks ${soak.replace(/(?<=[hm])0s$/, "").replace(/(?<=h)0m$/, "")}`,
  analysis && `analysis ${analysis.join(", ")}`,
  ...windows.map(({ days = ["daily"], from, to, timeZone }) => `${days.join(", ")} ${from}–${to} ${timeZone}`),
];
