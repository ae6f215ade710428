// A tenant's Freezes, and the buttons that begin and end one.
import { post } from "./api.js";
import { ask, field, reasonField } from "./confirm.js";
import { h } from "./dom.js";
import { pill, when } from "./parts.js";

// localTime is as an input of the type datetime-local takes it.
const localTime = (time) => new Date(time - new Date(time).getTimezoneOffset() * 60000).toISOString().slice(0, 16);

export function freezeButton(tenant) {
  const inTwoHours = localTime(Date.now() + 2 * 3600000);
  const onclick = () => ask({
    subject: `Freeze, for tenant ${tenant}`, label: "Freeze", question: `Freeze tenant ${tenant}?`, isForward: true,
    effects: ["No release starts on a frozen cluster. Rollbacks and repairs go on."],
    details: (view) => [
      reasonField(),
      field("Until", { name: "until", type: "datetime-local", required: true, value: view.until ?? inTwoHours, oninput: (event) => (view.until = event.target.value) }),
      field("Only the clusters with these labels", { name: "selector", placeholder: "such as env=prod; empty for all" }),
    ],
    send: (form) => post(`tenants/${tenant}/freeze`, { ...form, until: new Date(form.until).toISOString() }),
  });
  return h("button", { key: "freeze", id: "freeze", onclick }, "Freeze…");
}

// freezeList has the Freezes that are in force or to come.
export function freezeList(tenant, freezes = [], namesTenant = false) {
  return freezes.length > 0 && h("ul.card.freezes", { key: `freezes ${tenant}`, "aria-label": `Freezes of ${tenant}` }, freezes.map((freeze) => {
    const { name, active, from, until, selector, reason, by } = freeze;
    const words = ` on ${selector ?? "every cluster"}${active ? "" : ` from ${when(from)}`} until ${when(until)}: ${reason}`;
    const onclick = () => ask({
      subject: `End Freeze ${name}`, label: "End the Freeze", question: `End Freeze ${name} of tenant ${tenant}?`,
      effects: [`It is${words}.`, "Every release that waits for it goes on at once."], send: () => post(`tenants/${tenant}/unfreeze`, freeze),
    });
    return h("li", { key: name },
      h("p.grow", pill(active ? "warn" : "idle", active ? "Frozen" : "Planned freeze"), " ", h("strong", namesTenant ? `${tenant}/${name}` : name), words, by && h("span.muted", ` · by ${by}`)),
      h("button.small", { "data-verb": "unfreeze", "aria-label": `End Freeze ${name}`, onclick }, "End"));
  }));
}
