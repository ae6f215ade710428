// Follows the page that the address names, and draws it whenever the hub or the person changes something.
import { follow, Refusal, signInAddress, signOut, takeToken } from "./api.js";
import { h, render } from "./dom.js";
import { empty, prose } from "./parts.js";
import { routeOf } from "./routes.js";

const byId = (id) => document.getElementById(id);

// views keeps each list's filters while another page is looked at.
const views = new Map();
// refusal is why nothing may be shown.
let route, frame, refusal, following, mustScroll;

function navigate() {
  takeToken();
  const before = route;
  route = routeOf(location.hash);
  if (route && !route.view.name) route.view = views.get(route.path) ?? views.set(route.path, route.view).get(route.path);
  if (before?.path !== route?.path) [frame, refusal] = [];
  if (before && (before.path !== route?.path || before.page !== route?.page)) {
    byId("page").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  mustScroll = Boolean(route?.view.cluster || route?.view.stage);
  document.title = route?.title ? `${route.title} · Slipway` : "Slipway";
  draw();
  watch();
}

// A hidden tab asks for nothing, since a browser has only a few connections for all of them.
function watch() {
  following?.abort();
  if (!route || (document.hidden && frame)) return;
  following = new AbortController();
  follow(route.path, route.query?.(route.view), following.signal, show, fail);
}

function show(next) {
  [frame, refusal] = [next];
  report();
  render(byId("identity"), h("strong", next.user), next.hub && ` on ${next.hub}`);
  byId("sign-out").hidden = !next.canSignOut;
  draw();
  if (document.hidden) following.abort();
}

function fail(error) {
  if (!(error instanceof Refusal)) return report("The dashboard's server does not answer, so this may be out of date.");
  if (error.status >= 500) return report(`The hub does not answer, so this may be out of date: ${error.message}`);
  [frame, refusal] = [null, error];
  report(null, "Not live");
  draw();
  // It goes to the provider by itself at most once a minute, so that it cannot loop, and never while a question is open.
  if (error.signIn && !byId("confirm").open && Date.now() > Number(sessionStorage.getItem("signInAfter"))) {
    sessionStorage.setItem("signInAfter", Date.now() + 60000);
    location.assign(signInAddress());
  }
}

function report(problem, state = problem ? "Not live" : "Live") {
  byId("problem").hidden = !problem;
  render(byId("problem"), problem && prose(problem));
  byId("link").className = `link ${state === "Live" ? "ok" : "bad"}`;
  byId("link").textContent = state;
}

function body() {
  const home = ([href, words] = ["#/", "Go to all placements"]) => h("a", { href }, words);
  if (!route) return empty("There is no such page", home());
  if (refusal?.signIn) return empty("You are not signed in", h("a.button", { id: "sign-in", href: signInAddress() }, "Sign in"));
  if (refusal) return empty("You cannot see this", prose(refusal.message));
  if (!frame) return h("p.muted", "Loading…");
  if (!frame.page) return empty(route.absent, home(route.parent));
  const { page, view, query } = route;
  return page(frame.page, view, (change) => {
    const asked = JSON.stringify(query?.(view));
    Object.assign(view, change);
    if (route?.view !== view) return;
    draw();
    if (asked !== JSON.stringify(query?.(view))) watch();
  });
}

function draw() {
  render(byId("page"), h("div", { key: `${route?.page.name} ${route?.path}` }, body()));
  const chosen = mustScroll && (document.querySelector("article.chosen") ?? document.querySelector("section.chosen"));
  if (chosen) {
    chosen.scrollIntoView({ block: "nearest", inline: "nearest" });
    mustScroll = false;
  }
}

function showTheme(theme) {
  if (theme) document.documentElement.dataset.theme = theme;
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  render(byId("theme"), isDark ? "Light" : "Dark", h("span.roomy", " theme"));
  byId("theme").onclick = () => {
    localStorage.setItem("theme", isDark ? "light" : "dark");
    showTheme(localStorage.getItem("theme"));
  };
}

byId("sign-out").onclick = async () => {
  await signOut();
  sessionStorage.setItem("signInAfter", Infinity); // The provider would sign the same person in again.
  location.reload();
};
addEventListener("click", (event) => event.target.id === "sign-in" && sessionStorage.setItem("signInAfter", Date.now() + 60000));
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
