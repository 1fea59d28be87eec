// The one message at the foot of the page, which goes when it is no longer true.
import { h, show } from "#js/dom.js";
import { traitsOf } from "#js/state/journal.js";

const BRIEF = 3000; // ms
const LONG = 20_000; // for what must be read, or acted on
const FULL = "The lab is full just now. Keep this tab open: it tries again by itself.";

/**
 * @typedef {object} Notice
 * @property {string} text
 * @property {boolean} [error]
 * @property {[string, () => void]} [action] a button's name, and what it does
 * @property {HTMLElement} [field]
 * @property {boolean} [toRead] it says more than a glance takes in
 * @property {boolean} [lasting] an edit that succeeds does not remove its cause
 * @property {boolean} [untilOnline]
 * @property {boolean} [untilRead] a file is on its way
 * @property {boolean} [untilEdit] it is about the last edit, as is its Undo button
 */

/** @param {App} app */
export function attachNotices({ store, spec, part }) {
  const element = part("notice");
  /** @type {Notice | null} */
  let shown = null;
  let triedAgain = false;
  let timer = 0;

  function dismiss() {
    shown = null;
    show(element, false);
  }

  /** @param {Notice} notice */
  function tell(notice) {
    const { text, error, action, field, toRead, untilRead } = notice;
    [shown, triedAgain] = [notice, false];
    element.replaceChildren(h("span", {}, text));
    if (field) element.append(field);
    if (action) element.append(h("button", { onclick: action[1] }, action[0]));
    element.append(h("button", { "aria-label": "Dismiss", onclick: dismiss }, "×"));
    element.classList.toggle("error", Boolean(error));
    show(element, true);
    clearTimeout(timer);
    if (!untilRead) timer = setTimeout(dismiss, error || action || field || toRead ? LONG : BRIEF);
  }

  /** @param {string} text */
  function tellOfReplacement(text) {
    const laterEdit = store.state?.pending.some((request) => traitsOf(spec, request).undo_step);
    if (laterEdit) tell({ text: `${text} Undo brings them back.` });
    else tell({ text, action: ["Undo", () => store.send({ op: "undo" })], untilEdit: true });
  }

  store.on("notice", tell);
  store.on("request", (/** @type {LabRequest} */ request) => {
    const { quiet, undo_step } = traitsOf(spec, request);
    const undoes = request.op === "undo" || request.op === "redo";
    if (shown?.untilEdit && (undo_step || undoes)) dismiss();
    triedAgain ||= !quiet && request.op !== "start";
  });
  store.on("frame", ({ error, notice, remark, ack }) => {
    const cured = shown?.error && !shown.lasting && triedAgain && ack !== undefined;
    const online = shown?.untilOnline && !store.local.offline;
    if (error) tell({ text: error, error: true });
    else if (notice) tellOfReplacement(`${remark ?? ""} ${notice}`.trim());
    else if (remark) tell({ text: remark, toRead: true, untilEdit: true });
    else if (cured || online || (shown?.untilRead && store.idle)) dismiss();
  });
  store.on("offline", ({ full }) => {
    if (shown?.untilRead) dismiss();
    if (!full) return;
    const loading = document.getElementById("loading");
    if (loading) loading.textContent = FULL;
    else tell({ text: FULL, error: true, lasting: true, untilOnline: true });
  });
}
