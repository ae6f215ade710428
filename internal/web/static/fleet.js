// The grid of placements by clusters.
import { h } from "./dom.js";
import { bar, count, empty, filterBox, linkTo, matches, number, phasePill, pill, prose, stateOf, statePill, tally, toneOfPlacement } from "./parts.js";
import { shortRevision, sourceTable } from "./sources.js";

const ROWS = 25;
const CARDS = 6;

export function fleetPage({ clusters, placements, seesFleet, sources = [] }, view, set) {
  const unreachable = clusters.filter((cluster) => !cluster.reachable).length;
  const busy = placements.filter((placement) => !placement.ready);
  return [
    h("div.heading",
      h("h1", "Fleet"),
      h("span.muted", [count(placements.length, "placement"), seesFleet && count(clusters.length, "cluster")].filter(Boolean).join(" on ")),
      unreachable > 0 && pill("warn", `${number(unreachable)} unreachable`),
      sources.some((source) => !source.ready) && pill("warn", `${count(sources.filter((source) => !source.ready).length, "Source")} not ready`)),
    busy.length > 0 && h("section.cards", { "aria-label": "Placements that are not done" }, (view.allCards ? busy : busy.slice(0, CARDS)).map(card)),
    busy.length > CARDS && !view.allCards && h("button.more", { onclick: () => set({ allCards: true }) }, `Show ${busy.length - CARDS} more that are not done`),
    placements.length === 0 ? empty("Nothing is placed yet", prose("`slipway release NAME -f PATH` makes the first placement.")) : grid(clusters, placements, view, set),
    sources.length > 0 && sourceTable(sources),
    !seesFleet && h("p.muted", "You may not see the fleet's clusters, so only each placement's own status is shown."),
  ];
}

function card(placement) {
  return h("a.card.summary", { key: placement.name, class: toneOfPlacement(placement), href: linkTo(placement.name) },
    h("div.row", h("strong", placement.name), h("span.muted.grow.clip", releaseOf(placement)), phasePill(placement.phase)),
    bar(placement.states),
    h("p.message", prose(placement.message)));
}

const releaseOf = ({ release, revision }) => (release ? `release ${release}${revision ? ` · ${shortRevision(revision)}` : ""}` : "");

const labelsOf = (cluster) => Object.entries(cluster.labels ?? {}).filter(([key]) => !key.startsWith("slipway.dev/")).map(([key, value]) => `${key}=${value}`).join("  ");

function grid(clusters, all, view, set) {
  const placements = all.filter((placement) => matches(placement.name, view.placements));
  const isUnsettled = (cluster, i) => !cluster.reachable || placements.some((placement) => stateOf(placement.states[i]).urgency > 1);
  const rows = [...clusters.entries()].filter(([i, cluster]) => matches(`${cluster.name} ${labelsOf(cluster)}`, view.filter) && (!view.unsettled || isUnsettled(cluster, i)));
  const pages = Math.max(1, Math.ceil(rows.length / ROWS));
  const page = Math.min(view.page ?? 0, pages - 1);
  const shown = rows.slice(page * ROWS, (page + 1) * ROWS);
  const turn = (label, to) => h("button", { key: label, "aria-disabled": String(to < 0 || to >= pages), onclick: () => set({ page: Math.max(0, Math.min(to, pages - 1)) }) }, label);
  return h("section.card", { key: "grid" },
    h("div.tools",
      filterBox("Clusters, by name or label", view.filter ?? "", (filter) => set({ filter, page: 0 })),
      all.length > CARDS && h("input", { key: "placements", type: "search", placeholder: "Placements", "aria-label": "Placements", value: view.placements ?? "", oninput: (event) => set({ placements: event.target.value }) }),
      h("label", h("input", { id: "unsettled", type: "checkbox", checked: view.unsettled, onchange: (event) => set({ unsettled: event.target.checked, page: 0 }) }), "Only in progress or unhealthy"),
      h("span.muted.grow.right", { id: "shown" }, pages > 1 ? `${number(page * ROWS + 1)}–${number(page * ROWS + shown.length)} of ${number(rows.length)}` : count(rows.length, "cluster")),
      pages > 1 && [turn("Previous", page - 1), turn("Next", page + 1)]),
    h("div.scroll",
      h("table.grid", { onkeydown: moveFocus, "aria-label": "Placements by cluster. The arrow keys move between cells." },
        h("thead", h("tr", h("th", { scope: "col" }, "Cluster"), placements.map(head))),
        h("tbody", shown.map(([i, cluster]) => h("tr", { key: cluster.name },
          h("th", { scope: "row" }, h("div.row", cluster.name, !cluster.reachable && pill("warn", "Unreachable"), cluster.drained && pill("idle", "Drained")), h("div.labels.clip", labelsOf(cluster))),
          placements.map((placement) => cell(placement, cluster, i))))))));
}

function head(placement) {
  return h("th", { key: placement.name, scope: "col" },
    h("a", { href: linkTo(placement.name), title: tally(placement.states) },
      h("div.row", h("strong", placement.name), phasePill(placement.phase)),
      h("div.labels.clip", releaseOf(placement)),
      bar(placement.states)));
}

function cell(placement, cluster, i) {
  const [state, release] = [placement.states[i], placement.releases[i]];
  const label = `${placement.name} on ${cluster.name}: ${state ? stateOf(state).words : "not placed"}${release ? `, release ${release}` : ""}`;
  return h("td", { key: placement.name },
    h("a", { href: linkTo(placement.name, state ? { cluster: cluster.name } : {}), tabindex: -1, "aria-label": label },
      state ? statePill(state) : h("span.muted", "–"), release > 0 && h("span.muted", `#${release}`)));
}

// Tab stops at the placements alone. The arrow keys reach the rest.
function moveFocus(event) {
  const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  const from = event.target.closest("td, th");
  if (!move || !from || event.altKey || event.metaKey) return;
  event.preventDefault();
  event.currentTarget.rows[from.parentNode.rowIndex + move[0]]?.cells[from.cellIndex + move[1]]?.querySelector("a")?.focus();
}
