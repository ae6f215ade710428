// A tenant's clusters, with the state of each placement. The server filters, since a large fleet has too many for one answer.
import { h } from "./dom.js";
import { tenantHeading } from "./overview.js";
import { count, crumbs, filterBox, linkTo, nothing, number, pill, stateOf, statePill, tally, URGENCIES } from "./parts.js";

const ROWS = 25;
// Each filter that is asked for starts a watch, so a word that is still being typed is not.
const TYPING = 250;

export const gridQuery = ({ asked = {}, trouble, first = 0 }) => ({ clusters: asked.clusters ?? "", placements: asked.placements ?? "", trouble: trouble ? "1" : "", first });

export function gridPage({ placements, rows, first, found, all, unreachable, omitted }, view, set) {
  const type = (change) => {
    clearTimeout(view.timer);
    set({ ...change, timer: setTimeout(() => set({ asked: { clusters: view.clusters, placements: view.placements }, first: 0 }), TYPING) });
  };
  const turn = (label, to) => h("button", { key: label, "aria-disabled": String(to < 0 || to >= found), onclick: () => to >= 0 && to < found && set({ first: to }) }, label);
  const isFiltered = view.trouble || view.clusters || view.placements;
  return [
    crumbs(view.tenant),
    tenantHeading(view.tenant, "Clusters"),
    h("section.card", { key: "grid", "aria-label": "Placements by cluster" },
      h("div.tools",
        filterBox("Cluster name or label", view.clusters ?? "", (clusters) => type({ clusters })),
        h("input", { key: "placements", type: "search", placeholder: "Placements", "aria-label": "Placements", value: view.placements ?? "", oninput: (event) => type({ placements: event.target.value }) }),
        h("button.toggle", { id: "trouble", "aria-pressed": String(Boolean(view.trouble)), onclick: () => set({ trouble: !view.trouble, first: 0 }) }, "Only failed, changing or unreachable"),
        unreachable > 0 && pill("warn", `${number(unreachable)} unreachable`),
        h("span.muted.grow.right.nowrap", { id: "shown" }, found > ROWS ? `${number(first + 1)}–${number(first + rows.length)} of ${number(found)}` : found < all ? `${found} of ${count(all, "cluster")}` : count(found, "cluster")),
        found > ROWS && [turn("Previous", first - ROWS), turn("Next", first + ROWS)]),
      omitted && h("p.message.omitted", `${count(omitted, "more placement")} that ${omitted > 1 ? "are" : "is"} not healthy did not fit. Filter by name to see ${omitted > 1 ? "them" : "it"}.`),
      rows.length === 0
        ? isFiltered ? nothing("No cluster matches.", () => set({ clusters: "", placements: "", trouble: false, asked: {} })) : h("p.nothing", "The tenant has no cluster.")
        : h("div.scroll", h("table.grid", { onkeydown: moveFocus, "aria-label": "The arrow keys move between cells." },
          h("thead", h("tr", h("th", { scope: "col" }, "Cluster"), placements.map(head))),
          h("tbody", rows.map((row) => h("tr", { key: row.name }, rowHead(row), row.cells.map((own, i) => cell(placements[i], row.name, own)))))))),
  ];
}

function head({ tenant, name, urgency }) {
  const { tone, words } = URGENCIES[urgency];
  return h("th", { key: name, scope: "col" }, h("a", { href: linkTo.placement(tenant, name), title: name }, h("strong", name), pill(tone, words)));
}

function rowHead({ name, reachable, drained, labels, cells }) {
  return h("th", { scope: "row" },
    h("div.row.wrap", h("a", { href: linkTo.cluster(name) }, name), !reachable && pill("warn", "Unreachable"), drained && pill("idle", "Drained")),
    h("div.labels.clip", { title: labels }, labels),
    h("div.labels.narrow", tally(cells.map((own) => own.state))));
}

// On a phone, a row shows only its cells that are not quiet.
function cell({ tenant, name }, cluster, { state, release }) {
  const label = `${name} on ${cluster}: ${state ? stateOf(state).words : "not placed"}${release ? `, release ${release}` : ""}`;
  return h("td", { key: name, class: stateOf(state).urgency > 1 && state !== "Unreachable" ? "" : "quiet" },
    h("a", { href: linkTo.placement(tenant, name, state ? { cluster } : {}), tabindex: -1, title: label },
      h("span.narrow", name), state ? statePill(state) : h("span.muted", "Not placed"), release && h("span.muted", `#${release}`)));
}

// Tab stops at the placements and the clusters. The arrow keys reach the rest.
function moveFocus(event) {
  const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  const from = event.target.closest("td, th");
  if (!move || !from || event.altKey || event.metaKey) return;
  event.preventDefault();
  event.currentTarget.rows[from.parentNode.rowIndex + move[0]]?.cells[from.cellIndex + move[1]]?.querySelector("a")?.focus();
}
