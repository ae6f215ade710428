// What differs between two releases, for each group of clusters.
import { compare } from "./api.js";
import { h } from "./dom.js";
import { count, crumbs, filterBox, linkTo, matches, more, nothing, number, pill } from "./parts.js";
import { shortRevision } from "./sources.js";

const GROUPS = 10;
const OBJECTS = 50;
const ACTIONS = { Create: "ok", Change: "busy", Prune: "bad", Keep: "warn" };

// load tries again after a while, since the hub may be unreachable. It is called whenever the page is drawn.
async function load(p, view, set) {
  if (view.diff || view.isLoading) return;
  view.isLoading = true;
  try {
    set({ diff: await compare(p.tenant, p.name, { from: view.from, to: view.to }), error: null });
  } catch (error) {
    set({ error: error.message });
    view.delay = Math.min(2 * (view.delay ?? 1000), 60000);
    setTimeout(() => set({ isLoading: false }), view.delay);
  }
}

export function diffPage(p, view, set) {
  [view.from, view.to] = [view.from ?? "running", view.to ?? p.release];
  load(p, view, set);
  const choose = (side, label, none) => h("label", label,
    h("select", { id: side, value: view[side], onchange: (event) => (location.hash = linkTo.diff(p.tenant, p.name, { from: view.from, to: view.to, [side]: event.target.value })) },
      none && [h("option", { key: "running", value: "running" }, "what the clusters run"), h("option", { key: 0, value: 0 }, "nothing")],
      p.history.map(({ number, revision }) => h("option", { key: number, value: number }, `release ${number}`, revision && ` · ${shortRevision(revision)}`))));
  return [
    crumbs(p.tenant, p.name, "Diff"),
    h("div.heading", h("h1.grow", "Diff"), choose("from", "From", true), choose("to", "to"),
      view.diff?.groups.length > 1 && filterBox("Clusters", view.filter ?? "", (filter) => set({ filter }))),
    view.from === "running" && view.diff && h("p.muted", `Compared with ${view.diff.from?.map((from) => `release ${from}`).join(", ") ?? "nothing"}.`),
    changes(view, set, "h2"),
  ];
}

// changes draws view.diff, or view.error. level is the element for each group's title.
export function changes(view, set, level = "h4") {
  if (view.error) return h("p.banner", `The changes cannot be shown: ${view.error}`);
  if (!view.diff) return h("p.muted", "Comparing…");
  const groups = view.diff.groups.filter((group) => !group.clusters || group.clusters.some((name) => matches(name, view.filter)));
  const room = view.room ?? GROUPS;
  return [
    view.diff.warnings?.map((warning) => h("p.message.warning", { key: warning }, pill("warn", "Warning"), ` ${warning}`)),
    groups.length === 0 && (view.filter ? nothing(`No cluster matches “${view.filter}”.`, () => set({ filter: "" })) : h("p.muted", "There is no cluster to compare.")),
    h("div", { key: "groups" }, groups.slice(0, room).map((group) => section(group, view, set, level))),
    more(groups.length - room, "group", () => set({ room: room + GROUPS })),
  ];
}

function section({ clusters, objects, chart = [], unchanged }, view, set, level) {
  const title = !clusters ? "Every cluster" : clusters.slice(0, 5).join(", ") + (clusters.length > 5 ? ` and ${number(clusters.length - 5)} more` : "");
  const room = view.objects ?? OBJECTS;
  return h("section.group", { key: title },
    h("div.heading", h(level, title), h("span.muted", `${count(objects.length, "difference")}, ${number(unchanged)} unchanged`)),
    chart.map(object),
    h("div", objects.slice(0, room).map(object)),
    more(objects.length - room, "object", () => set({ objects: room + OBJECTS })));
}

function object({ action, kind, namespace, name, message, diff = "" }) {
  const lines = diff.split("\n").slice(1, -1).map((line) => {
    const kind = { "+": "added", "-": "removed", "@": "gap" }[line[0]];
    return h("span", { class: kind }, kind === "gap" ? "  …" : `${line[0]} ${line.slice(1)}`, "\n");
  });
  return h("details.card.object", { open: action === "Change" },
    h("summary", pill(ACTIONS[action], action), ` ${kind} `, h("strong", namespace ? `${namespace}/${name}` : name), message && h("span.muted", `: ${message}`)),
    lines.length > 0 && h("pre", lines));
}
