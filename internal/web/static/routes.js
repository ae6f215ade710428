// The pages' addresses. Events, the webhook and commit statuses link to them, so they must last.
import { placementPath } from "./api.js";
import { clusterPage } from "./cluster.js";
import { diffPage } from "./diff.js";
import { gridPage, gridQuery } from "./grid.js";
import { overviewPage } from "./overview.js";
import { placementPage } from "./placement.js";
import { releasePage } from "./release.js";

const NAME = "[-a-z0-9]+";
const TENANT = `tenants/(?<tenant>${NAME})`;
const PLACEMENT = `${TENANT}/placements/(?<name>${NAME})`;

// Each has the pattern of its address, and gives its page, the API's path, its title, and what to say if the object does not exist.
const ROUTES = [
  ["", () => ({ page: overviewPage, path: "tenants" })],
  [TENANT, ({ tenant }) => ({ page: overviewPage, path: `tenants/${tenant}`, title: tenant })],
  [`${TENANT}/clusters`, ({ tenant }) => ({ page: gridPage, path: `tenants/${tenant}/clusters`, query: gridQuery, title: `Clusters of ${tenant}`, absent: `There is no tenant ${tenant}` })],
  [`clusters/(?<member>${NAME})`, ({ member }) => ({ page: clusterPage, path: `clusters/${member}`, title: member, absent: `There is no cluster ${member}` })],
  [PLACEMENT, (at) => ofPlacement(placementPage, at)],
  [`${PLACEMENT}/diff`, (at) => ofPlacement(diffPage, at)],
  [`${PLACEMENT}/releases/(?<number>\\d+)(?:/stages/(?<stage>${NAME}))?`, ({ tenant, name, number }) => ({
    page: releasePage, path: `${placementPath(tenant, name)}/releases/${number}`, title: `${name} #${number}`,
    absent: `The hub keeps no release ${number} of ${name}`, parent: [`#/${placementPath(tenant, name)}`, `Go to ${name}`],
  })],
];

const ofPlacement = (page, { tenant, name }) => ({ page, path: placementPath(tenant, name), title: name, absent: `There is no placement ${name}` });

// routeOf returns undefined for an address that is no page's. Its view starts with what the address says.
export function routeOf(hash) {
  const [path, search] = hash.replace(/^#?\/?/, "").split("?");
  const { cluster, from, to } = Object.fromEntries(new URLSearchParams(search));
  for (const [pattern, make] of ROUTES) {
    const found = path.match(`^${pattern}/?$`);
    if (found) return { ...make(found.groups), view: { ...found.groups, cluster, from, to } };
  }
}
