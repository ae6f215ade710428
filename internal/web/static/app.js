// Routes by the address's fragment, and draws the page whenever the hub or the person changes something.
import { compare, follow, placementPath, Refusal, takeToken } from "./api.js";
import { diffPage } from "./diff.js";
import { h, render } from "./dom.js";
import { fleetPage } from "./fleet.js";
import { empty, prose } from "./parts.js";
import { placementPage } from "./placement.js";

const byId = (id) => document.getElementById(id);

// The grid keeps its filters while a placement is looked at.
const fleetView = {};
let route, frame, following;

function navigate() {
  takeToken();
  const [path, search] = location.hash.split("?");
  const query = Object.fromEntries(new URLSearchParams(search));
  const name = path.match(/^#\/placements\/([-a-z0-9]+)$/)?.[1];
  const page = !name ? fleetPage : query.to ? diffPage : placementPage;
  const before = route;
  const view = name ? { cluster: query.cluster, from: query.from ?? "0", to: query.to } : fleetView;
  route = { name, page, view };
  if (before?.name !== name) frame = null;
  if (before && (before.name !== name || before.page !== page)) {
    byId("page").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  if (page === diffPage) loadDiff(name, view);
  document.title = name ? `${name} · Slipway` : "Slipway";
  draw();
  watch();
}

// loadDiff tries for as long as the diff is looked at, since the hub may be unreachable or its cache behind.
async function loadDiff(name, view) {
  for (let delay = 2000; route.view === view && !view.diff; delay = Math.min(2 * delay, 60000)) {
    try {
      [view.diff, view.error] = [await compare(name, view.from, view.to), null];
    } catch (error) {
      view.error = error.message;
    }
    draw();
    if (view.error) await new Promise((resume) => setTimeout(resume, delay));
  }
}

// A hidden tab asks for nothing, since a browser has only a few connections for all of them.
function watch() {
  following?.abort();
  if (document.hidden && frame) return;
  following = new AbortController();
  follow(route.name ? placementPath(route.name) : "fleet", following.signal, (next) => {
    frame = next;
    report(next.hubError && `The hub does not answer, so this may be out of date: ${next.hubError}`);
    render(byId("identity"), "tenant ", h("strong", next.tenant), ` on ${next.hub}`);
    draw();
    if (document.hidden) following.abort();
  }, (error) => report(error instanceof Refusal ? `Refused: ${error.message}` : "`slipway ui` does not answer, so this may be out of date."));
}

function report(problem) {
  byId("problem").hidden = !problem;
  render(byId("problem"), prose(problem));
  byId("link").className = `link ${problem ? "bad" : "ok"}`;
  byId("link").textContent = problem ? "Not live" : "Live";
}

function draw() {
  const { name, page, view } = route;
  const set = (change) => {
    Object.assign(view, change);
    draw();
  };
  const body = frame && (frame.page ? page(frame.page, view, set) : empty(`There is no placement ${name}`, h("a", { href: "#/" }, "Back to the fleet")));
  render(byId("page"), h("div", { key: `${page.name} ${name}` }, body));
}

function showTheme(theme) {
  if (theme) document.documentElement.dataset.theme = theme;
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  byId("theme").textContent = isDark ? "Light theme" : "Dark theme";
  byId("theme").onclick = () => {
    localStorage.setItem("theme", isDark ? "light" : "dark");
    showTheme(localStorage.getItem("theme"));
  };
}

addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select") && !byId("confirm").open && byId("filter")) {
    event.preventDefault();
    byId("filter").focus();
  }
});
addEventListener("hashchange", navigate);
document.addEventListener("visibilitychange", watch);
showTheme(localStorage.getItem("theme"));
navigate();
