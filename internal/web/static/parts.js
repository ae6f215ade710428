// What the pages share. No state is shown by colour alone.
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

export const toneOfPlacement = (p) => (p.ready ? "ok" : p.phase === "Succeeded" ? "warn" : (PHASES[p.phase]?.tone ?? "idle"));

export const pill = (tone, ...words) => h("span.pill", { class: tone }, words);

export function statePill(state) {
  const { tone, mark, words } = stateOf(state);
  return pill(tone, h("span.mark", { "aria-hidden": "true" }, mark), words);
}

export const phasePill = (phase) => pill(PHASES[phase]?.tone ?? "idle", PHASES[phase]?.words ?? phase ?? "No release");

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

export function linkTo(name, query = {}) {
  return `#/placements/${encodeURIComponent(name)}?${new URLSearchParams(query)}`.replace(/\?$/, "");
}

export function filterBox(label, value, change) {
  return h("input", { id: "filter", type: "search", placeholder: `${label}  ( / )`, "aria-label": label, autocomplete: "off", value, oninput: (event) => change(event.target.value) });
}

// matches is true if text has every word of the filter.
export const matches = (text, filter = "") => filter.toLowerCase().split(/\s+/).every((word) => text.toLowerCase().includes(word));

export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

// freezeList has the Freezes that are in force or to come.
export function freezeList(freezes = []) {
  return freezes.length > 0 && h("ul.card.freezes", { key: "freezes", "aria-label": "Freezes" }, freezes.map(({ name, active, from, until, selector, reason, by }) =>
    h("li", { key: name },
      pill(active ? "warn" : "idle", active ? "Frozen" : "Planned freeze"), " ", h("strong", name),
      ` on ${selector ?? "every cluster"}${active ? "" : ` from ${when(from)}`} until ${when(until)}: ${reason}`, by && h("span.muted", ` · by ${by}`))));
}

export const empty = (title, ...words) => h("div.empty", h("h2", title), h("p.muted", words));
