// What differs between two releases, for each group of clusters.
import { h } from "./dom.js";
import { count, empty, linkTo, matches, filterBox, number, pill } from "./parts.js";

const GROUPS = 10;
const OBJECTS = 50;
const ACTIONS = { Create: "ok", Change: "busy", Prune: "bad", Keep: "warn" };

export function diffPage(p, view, set) {
  const choose = (side, label, none) => h("label", label,
    h("select", { id: side, value: view[side], onchange: (event) => (location.hash = linkTo(p.name, { from: view.from, to: view.to, [side]: event.target.value })) },
      none && [h("option", { key: "running", value: "running" }, "what the clusters run"), h("option", { key: 0, value: 0 }, "nothing")],
      p.history.map(({ number, revision }) => h("option", { key: number, value: number }, `release ${number}`, revision && ` · ${revision}`))));
  const groups = view.diff?.groups.filter((group) => !group.clusters || group.clusters.some((name) => matches(name, view.filter)));
  const room = view.room ?? GROUPS;
  return [
    h("nav.crumbs", h("a", { href: "#/" }, "Fleet"), " / ", h("a", { href: linkTo(p.name) }, p.name), " / Diff"),
    h("div.heading", h("h1.grow", "Diff"), choose("from", "From", true), choose("to", "to"),
      view.diff?.groups.length > 1 && filterBox("Clusters", view.filter ?? "", (filter) => set({ filter }))),
    view.error && empty("The releases cannot be compared", view.error),
    !view.error && !groups && h("p.muted", "Comparing…"),
    view.diff?.warnings?.map((warning) => h("p.message", { key: warning }, pill("warn", "Warning"), ` ${warning}`)),
    view.from === "running" && groups && h("p.muted", `Compared with ${view.diff.from?.map((from) => `release ${from}`).join(", ") ?? "nothing"}.`),
    groups?.slice(0, room).map((group) => section(group, view, set)),
    groups?.length > room && h("button.more", { onclick: () => set({ room: room + GROUPS }) }, `Show more of the other ${count(groups.length - room, "group")}`),
  ];
}

function section({ clusters, objects, chart = [], unchanged }, view, set) {
  const title = !clusters ? "Every cluster" : clusters.slice(0, 5).join(", ") + (clusters.length > 5 ? ` and ${number(clusters.length - 5)} more` : "");
  const room = view.objects ?? OBJECTS;
  return h("section.group", { key: title },
    h("div.heading", h("h2", title), h("span.muted", `${count(objects.length, "difference")}, ${number(unchanged)} unchanged`)),
    chart.map(object),
    objects.slice(0, room).map(object),
    objects.length > room && h("button.more", { onclick: () => set({ objects: room + OBJECTS }) }, `Show more of the other ${count(objects.length - room, "object")}`));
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
