// Sources, and the commits that releases come from.
import { h } from "./dom.js";
import { linkTo, pill, prose } from "./parts.js";

export const shortRevision = (revision = "") => revision.replace(/\b(sha(?:1|256):[0-9a-f]{8})[0-9a-f]{32,56}\b/g, "$1");

// commitOf isolates the committer's texts, so that their direction cannot reorder the line.
export const commitOf = (commit) => commit?.subject && h("p.muted.commit", { title: commit.sha }, h("bdi", commit.subject), commit.author && [" · ", h("bdi", commit.author)]);

// sourceTable shows first those that are not ready.
export function sourceTable(sources, namesTenant) {
  const rows = sources.toSorted((a, b) => a.ready - b.ready).map((source) => h("tr", { key: `${source.tenant}/${source.name}` },
    h("th", { scope: "row", title: source.url }, namesTenant && h("span.muted", `${source.tenant}/`), source.name),
    h("td", source.ready ? pill("ok", "Ready") : pill("warn", source.suspended ? "Suspended" : "Not ready")),
    h("td.revision", shortRevision(source.revision), commitOf(source.commit)),
    h("td.wide",
      h("p.message", prose(source.message)),
      source.builds.filter((build) => build.reason).map((build) => h("p.message", { key: build.placement }, h("a", { href: linkTo.placement(source.tenant, build.placement) }, build.placement), ": ", prose(build.message))))));
  return [
    h("div.heading", { key: "sources" }, h("h2", "Sources")),
    h("div.card", { key: "source-table" }, h("table.history.sources",
      h("thead", h("tr", ["Source", "State", "Revision", "Message"].map((title) => h("th", { scope: "col" }, title)))),
      h("tbody", rows))),
  ];
}
