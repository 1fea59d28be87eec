// Menus, folds, and the keys that work anywhere on the page.
import { whenChanged } from "#js/dom.js";

const TEXT_FIELDS = "input:not([type=range], [type=checkbox]), textarea, [contenteditable]";
/** Its value has gone to the scene, so the field's own undo would make it show a false one. */
const COMMITTED = "[data-commits]:not([data-typing])";
const NOT_BLANK =
  "button, input, select, label, details, dialog, canvas, tr, .slider, .plot, .chart, [tabindex]";

/**
 * A fold opens when what it holds comes into use, as in a lesson, and closes again after.
 * @param {HTMLDetailsElement} fold
 * @returns {(inUse: boolean) => void}
 */
export function followUse(fold) {
  return whenChanged((/** @type {boolean} */ inUse) => {
    fold.open = inUse || fold.matches(":focus-within");
  });
}

/** @param {App} app */
export function attachMenus({ store, root, keys }) {
  const menus = [...root.querySelectorAll("details")].filter((each) => each.matches(".menu"));
  const openMenu = () => menus.find((menu) => menu.open);
  let closedByPress = false;

  /** @param {HTMLDetailsElement} menu */
  function close(menu) {
    menu.open = false;
    menu.querySelector("summary")?.focus();
  }

  /** @param {any} event */
  function closeIfOutside(event) {
    const menu = openMenu();
    if (!menu || menu.contains(event.target)) return false;
    menu.open = false;
    return true;
  }

  root.addEventListener("focusin", closeIfOutside);
  root.addEventListener(
    "pointerdown",
    (/** @type {any} */ event) => {
      closedByPress = closeIfOutside(event);
      // The press that closes a menu must not also edit the canvas.
      if (closedByPress && event.target.closest(".plot")) event.stopPropagation();
    },
    { capture: true },
  );
  root.addEventListener("click", (/** @type {any} */ { target }) => {
    const menu = target.closest(":is(.items, .index) > button")?.closest(".menu");
    const request = target.closest("[data-request]")?.dataset.request;
    if (menu) close(menu);
    if (request) store.send(JSON.parse(request));
    if (target.isConnected && !target.closest(NOT_BLANK) && !closedByPress)
      store.setLocal({ tool: null });
  });

  keys.addEventListener("keydown", (/** @type {any} */ event) => {
    const [target] = event.composedPath();
    const key = event.key?.toLowerCase(); // autofill sends none
    const menu = openMenu();
    if (event.defaultPrevented || target.closest?.("dialog")) return;
    if (key === "escape" && menu) close(menu);
    else if (key === "escape") store.setLocal({ tool: null });
    const isTravel = (event.ctrlKey || event.metaKey) && (key === "z" || key === "y");
    if (!isTravel || (target.matches?.(TEXT_FIELDS) && !target.matches(COMMITTED))) return;
    event.preventDefault();
    if (store.local.held == null)
      store.send({ op: key === "y" || event.shiftKey ? "redo" : "undo" });
  });
}
