// One cluster, with its placements. Those that are not healthy come first.
import { card, stateWith } from "./card.js";
import { h } from "./dom.js";
import { count, linkTo, pill, prose, stateOf, tally } from "./parts.js";

export function clusterPage({ name, reachable, drained, labels = {}, properties = {}, message, placements }) {
  const stateOn = ({ cluster, failures = [] }) => stateWith(cluster, failures);
  const facts = Object.entries({ ...labels, ...properties }).filter(([key]) => !key.startsWith("slipway.dev/"));
  return [
    h("nav.crumbs", { "aria-label": "Breadcrumbs" }, h("a", { href: "#/" }, "All tenants"), " / ", name),
    h("div.heading", h("h1", name), reachable ? pill("ok", "Reachable") : pill("warn", "Unreachable"), drained && pill("idle", "Drained")),
    !reachable && message && h("p.message", prose(message)),
    h("p.facts", facts.map(([key, value]) => h("code", { key }, `${key}=${value}`))),
    h("div.heading", { key: "placements" }, h("h2", count(placements.length, "placement")), h("span.muted", tally(placements.map(stateOn)))),
    h("div.clusters.all", placements.toSorted((a, b) => stateOf(stateOn(b)).urgency - stateOf(stateOn(a)).urgency).map(({ tenant, placement, cluster, failures }) => card({
      tenant, name: placement, cluster, failures,
      title: h("a.name", { href: linkTo.placement(tenant, placement, { cluster: name }) }, h("span.muted", `${tenant}/`), placement),
    }))),
  ];
}
