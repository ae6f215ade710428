// What the pages share. No state is shown by colour alone.
import { placementPath } from "./api.js";
import { h } from "./dom.js";

// In the order of a bar's segments. A higher urgency is shown first.
const STATES = {
  Healthy: { tone: "ok", mark: "✓", urgency: 1 },
  Removed: { tone: "ok", mark: "✓", urgency: 1 },
  Restored: { tone: "warn", mark: "←", urgency: 2 },
  Updating: { tone: "busy", mark: "●", urgency: 4 },
  Removing: { tone: "busy", mark: "●", urgency: 4 },
  RollingBack: { tone: "warn", mark: "←", urgency: 4, words: "Rolling back" },
  Failed: { tone: "bad", mark: "✕", urgency: 6 },
  RolledBack: { tone: "bad", mark: "←", urgency: 5, words: "Failed, rolled back" },
  Unreachable: { tone: "warn", mark: "?", urgency: 3 },
  Waiting: { tone: "idle", mark: "○", urgency: 0 },
  Empty: { tone: "idle", mark: "–", urgency: 0 },
};

const PHASES = {
  Succeeded: { tone: "ok" },
  Progressing: { tone: "busy" },
  RollingBack: { tone: "warn", words: "Rolling back" },
  RolledBack: { tone: "bad", words: "Rolled back" },
  Halted: { tone: "bad" },
  Blocked: { tone: "bad" },
};

export const stateOf = (state) => ({ words: state, ...(STATES[state] ?? STATES.Empty) });

// URGENCIES follow the server's numbers.
export const URGENCIES = [{ tone: "ok", words: "Healthy" }, { tone: "busy", words: "In progress" }, { tone: "warn", words: "Needs a person" }, { tone: "bad", words: "Failed" }];

export const toneOfPhase = (phase) => PHASES[phase]?.tone ?? "idle";

export const pill = (tone, ...words) => h("span.pill", { class: tone }, words);

export function statePill(state) {
  const { tone, mark, words } = stateOf(state);
  return pill(tone, h("span.mark", { "aria-hidden": "true" }, mark), words);
}

export const phasePill = (phase) => pill(toneOfPhase(phase), PHASES[phase]?.words ?? phase ?? "No release");

export const number = (n) => n.toLocaleString("en");

export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

function countStates(states) {
  const counts = new Map(Object.keys(STATES).map((state) => [state, 0]));
  for (const state of states) if (counts.has(state)) counts.set(state, counts.get(state) + 1);
  return [...counts].filter(([, n]) => n > 0);
}

export const tally = (states) => countStates(states).map(([state, n]) => `${number(n)} ${stateOf(state).words.toLowerCase()}`).join(", ");

// bar gives each state at least a sliver, so that one failure in a thousand shows.
export function bar(states) {
  const widths = countStates(states).map(([state, n]) => [state, Math.max(n, states.length / 60)]);
  let x = 0;
  const segments = widths.map(([state, width]) => h("rect", { class: stateOf(state).tone, x: (x += width) - width, width, height: 1 }));
  return h("svg.bar", { viewBox: `0 0 ${x || 1} 1`, preserveAspectRatio: "none", role: "img", "aria-label": tally(states) || "no clusters" }, segments);
}

// prose sets what a message has between backticks as code.
export const prose = (text = "") => text.split("`").map((part, i) => (i % 2 ? h("code", part) : part));

const withQuery = (path, query = {}) => `#/${path}?${new URLSearchParams(query)}`.replace(/\?$/, "");

export const linkTo = {
  tenant: (tenant) => `#/tenants/${tenant}`,
  clusters: (tenant) => `#/tenants/${tenant}/clusters`,
  cluster: (name) => `#/clusters/${name}`,
  placement: (tenant, name, query) => withQuery(placementPath(tenant, name), query),
  release: (tenant, name, number, query) => withQuery(`${placementPath(tenant, name)}/releases/${number}`, query),
  diff: (tenant, name, query) => withQuery(`${placementPath(tenant, name)}/diff`, query),
};

// crumbs links to all but the last of: the tenant, one of its placements, and a page of that.
export function crumbs(tenant, name, page) {
  const trail = [["#/", "All tenants"], [linkTo.tenant(tenant), tenant], [linkTo.placement(tenant, name), name], [null, page]].filter(([, words]) => words);
  return h("nav.crumbs", { "aria-label": "Breadcrumbs" }, trail.map(([href, words], i) => (i < trail.length - 1 ? [h("a", { href }, words), " / "] : words)));
}

// more is a button that lengthens the list before it, and moves the focus to the first new item.
export function more(left, noun, lengthen) {
  const onclick = ({ currentTarget: { previousElementSibling: list } }) => {
    const shown = list.children.length;
    lengthen();
    list.children[shown].tabIndex = -1;
    list.children[shown].focus();
  };
  return left > 0 && h("button.more", { type: "button", onclick }, `Show more (${count(left, noun)} left)`);
}

// nothing stands in for a list that its filters have emptied.
export function nothing(words, clear) {
  const onclick = () => {
    clear();
    document.getElementById("filter")?.focus();
  };
  return h("p.nothing", { role: "status" }, words, " ", h("button.small", { onclick }, "Clear the filter"));
}

// chain has causes of which each explains the one before.
export const chain = (causes) => causes.reduceRight((deeper, cause) => h("ul.chain", h("li", prose(cause), deeper)), null);

export function filterBox(label, value, change) {
  return h("input", { id: "filter", type: "search", placeholder: `${label}  ( / )`, "aria-label": label, autocomplete: "off", value, oninput: (event) => change(event.target.value) });
}

// matches is true if text has every word of the filter.
export const matches = (text, filter = "") => filter.toLowerCase().split(/\s+/).every((word) => text.toLowerCase().includes(word));

export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const empty = (title, ...words) => h("div.empty", h("h1", title), h("p.muted", words));
