// The placements of one tenant or of all, with those that have failed first.
import { h } from "./dom.js";
import { freezeButton, freezeList } from "./freezes.js";
import { count, crumbs, empty, filterBox, linkTo, matches, more, nothing, number, pill, prose, URGENCIES } from "./parts.js";
import { pipeline } from "./pipeline.js";
import { sourceTable } from "./sources.js";

// Failed placements, and those that need a person, are all shown. This is how many of the others are.
const ROWS = 20;

export function tenantHeading(tenant, current) {
  const tab = (href, words) => h("a", { href, "aria-current": words === current && "page" }, words);
  return h("div.heading", { key: "tenant" },
    h("h1", tenant),
    h("nav.tabs.grow", { "aria-label": "Pages of the tenant" }, tab(linkTo.tenant(tenant), "Placements"), tab(linkTo.clusters(tenant), "Clusters")),
    freezeButton(tenant));
}

export function overviewPage({ tenants, placements }, view, set) {
  if (tenants.length === 0) return empty("You may see no tenant", prose("Ask an administrator to bind `slipway:viewer`, or a higher role, to you in a tenant's namespace."));
  const isMixed = tenants.length > 1;
  const sources = tenants.flatMap((tenant) => tenant.sources ?? []);
  const notReady = sources.filter((source) => !source.ready).length;
  const named = placements.filter(({ tenant, name }) => matches(`${tenant}/${name}`, view.filter));
  const found = named.filter(({ urgency }) => (view.urgency ?? urgency) === urgency);
  const room = found.filter(({ urgency }) => urgency > 1).length + (view.room ?? ROWS);
  return [
    view.tenant && crumbs(view.tenant),
    isMixed
      ? h("div.heading", h("h1", "All tenants"), h("nav.tabs", { "aria-label": "Tenants" }, tenants.map(({ name }) => h("a", { key: name, href: linkTo.tenant(name) }, name))))
      : tenantHeading(tenants[0].name, "Placements"),
    tenants.map(({ name, freezes }) => freezeList(name, freezes, isMixed)),
    placements.length === 0 ? h("p.nothing", "Nothing is placed yet. ", prose("`slipway release NAME -f PATH` makes the first placement.")) : [
      h("div.counts", { key: "counts" },
        URGENCIES.map(({ tone, words }, urgency) => {
          const n = named.filter((placement) => placement.urgency === urgency).length;
          const onclick = () => set({ urgency: view.urgency === urgency ? undefined : urgency });
          return h("button.count", { key: urgency, class: n > 0 ? tone : "idle", "aria-pressed": String(view.urgency === urgency), onclick }, h("strong", number(n)), " ", words);
        }).toReversed(),
        notReady > 0 && pill("warn", `${count(notReady, "Source")} not ready`),
        filterBox("Placements", view.filter ?? "", (filter) => set({ filter }))),
      found.length === 0 && nothing("No placement matches.", () => set({ filter: "", urgency: undefined })),
      h("ul.placements", { key: "placements" }, found.slice(0, room).map((placement) => row(placement, isMixed))),
      more(found.length - room, "placement", () => set({ room: (view.room ?? ROWS) + 5 * ROWS })),
    ],
    sources.length > 0 && sourceTable(sources, isMixed),
  ];
}

function row({ tenant, name, urgency, message, pipeline: stages }, namesTenant) {
  const { tone, words } = URGENCIES[urgency];
  return h("li.card.summary", { key: `${tenant}/${name}`, class: tone },
    h("div.about",
      h("div.row.wrap", h("h2", h("a", { href: linkTo.placement(tenant, name) }, namesTenant && h("span.muted", `${tenant}/`), name)), pill(tone, words)),
      message && h("p.message", prose(message))),
    stages && pipeline(tenant, name, stages));
}
