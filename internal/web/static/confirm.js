// Asks before a command is sent. The command is the one that was offered, whatever the page shows by then.
import { compare, placementPath, post } from "./api.js";
import { changes } from "./diff.js";
import { h, render } from "./dom.js";
import { prose } from "./parts.js";

const dialog = document.getElementById("confirm");
const toast = document.getElementById("toast");
// asked is the question that the dialog last had.
let asked, toastTimer;

function showToast(text, lasts) {
  toast.textContent = text;
  clearTimeout(toastTimer);
  if (!lasts) toastTimer = setTimeout(() => (toast.textContent = ""), 6000);
}

// ask opens the dialog. details draws more of it, and is given a view and its setter, as a page is. send is given the form's values.
export function ask({ subject, label, question, effects = [], isForward, details, send }) {
  const view = (asked = {});
  const isShown = () => dialog.open && asked === view;
  const set = (change) => {
    Object.assign(view, change);
    if (asked === view) draw();
  };
  const draw = () => render(dialog, h("form", { key: subject + question, onsubmit: submit },
    h("h2", { id: "question" }, question),
    effects.map((effect) => h("p.effect", prose(effect))),
    details?.(view, set),
    h("footer",
      view.sent && h("p", { key: "sent", role: "status" }, h("strong", "It was sent, and waits for the hub's answer. Closing this does not take it back.")),
      view.refusal && h("p.banner", { key: "error", role: "alert" }, prose(view.refusal)),
      h("div.actions",
        h("button", { id: "cancel", type: "button", autofocus: true, onclick: () => dialog.close() }, view.sent ? "Close" : "Cancel"),
        h("button", { id: "yes", class: isForward ? "primary" : "danger solid", "aria-disabled": String(Boolean(view.sent)) }, label)))));

  // The answer goes to the dialog only while that still has this question.
  async function submit(event) {
    event.preventDefault();
    if (view.sent) return;
    set({ sent: true, refusal: null });
    showToast(`${subject}: it was sent, and waits for the hub's answer`, true);
    try {
      await send(Object.fromEntries(new FormData(event.target)));
    } catch (failure) {
      const refusal = `${failure.status < 500 ? "Nothing was done" : "It is not known whether it went through"}: ${failure.message}`;
      showToast(isShown() ? "" : `${subject}. ${refusal}`, true);
      return set({ sent: false, refusal });
    }
    if (isShown()) {
      dialog.close();
      document.getElementById("page").focus({ preventScroll: true }); // The button is about to go.
    }
    showToast(`${subject}: the hub has accepted it`);
  }

  render(dialog);
  draw();
  dialog.showModal();
  return set;
}

export const field = (label, props) => h("label.field", label, h("input", { type: "text", autocomplete: "off", ...props }));

export const reasonField = () => field("Reason, which is recorded with your name", { name: "reason", required: true, maxlength: 256 });

// These let a release go further, so they show what it changes.
const APPROVALS = ["approve", "approve-prune", "expedite", "pass-freeze", "skip-unreachable"];

function confirm(tenant, name, { command, label, question, effects, needsReason }, isForward) {
  const showsDiff = APPROVALS.includes(command.verb);
  const set = ask({
    subject: `${label}, for release ${command.release.number} of ${name}`, label, question, effects, isForward,
    details: (view, set) => [needsReason && reasonField(), showsDiff && h("section.changes", h("h3", "What it changes"), changes(view, set))],
    send: ({ reason }) => post(`${placementPath(tenant, name)}/commands`, { ...command, reason }),
  });
  if (showsDiff) {
    compare(tenant, name, { from: "running", to: command.release.number, stage: command.verb === "approve" ? command.stage : "" })
      .then((diff) => set({ diff }), (error) => set({ error: error.message }));
  }
}

// action is a button for an offer. It is keyed by its whole command, so that none changes its meaning under the focus.
export function action(tenant, name, offer, label = offer.label) {
  const { verb } = offer.command;
  const look = ["approve", "promote", "resume"].includes(verb) ? "primary" : ["abort", "rollback", "approve-prune", "approve-schedule"].includes(verb) ? "danger" : "";
  return h("button", { key: JSON.stringify(offer.command), class: look, "data-verb": verb, onclick: () => confirm(tenant, name, offer, look !== "danger") }, label);
}
