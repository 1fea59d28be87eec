// Which controls show: those that the page was set to, and any that a lesson's step or a hint names.
// A named one is marked, and brought into sight.

import { hintOf } from "#js/controls/hints.js";
import { whenChanged } from "#js/dom.js";
import { restingTool } from "#js/plot/editing.js";

const ROOM = 8; // pixels

/** Within its column alone: scrollIntoView would also move a page that embeds the lab. @param {Element} element */
function scrollTo(element) {
  const column = /** @type {Element} */ (element.closest(".controls"));
  const [inner, outer] = [element, column].map((each) => each.getBoundingClientRect());
  const [below, above] = [inner.bottom + ROOM - outer.bottom, inner.top - ROOM - outer.top];
  if (inner.height) column.scrollTop += Math.min(Math.max(below, 0), above);
}

/** @param {App} app */
export function attachNamed({ store, root, part }) {
  const showChosen = whenChanged((/** @type {any} */ chosen, /** @type {string} */ named) => {
    const shown = `${chosen},${named}`.split(",");
    if (shown.includes("compare")) shown.push("views"); // whose menu then lists only that view
    const isShown = (/** @type {any} */ name) => !chosen || shown.includes(name);
    for (const element of root.querySelectorAll("[data-control]"))
      element.toggleAttribute("data-off", !isShown(element.getAttribute("data-control")));
    // Without the toolbar, nothing would show which tool is armed, or change it.
    if (!isShown("tools")) store.setLocal({ tool: restingTool(store.state.scene) });
    if (!isShown("data")) store.setLocal({ testing: false });
  });

  function bringIntoSight() {
    // On a phone the card comes first, and the rest is one scroll away.
    if (root.dataset.layout !== "wide") return;
    for (const element of [...root.querySelectorAll(".controls [data-named]")].reverse())
      scrollTo(element);
  }
  // A formula or the card may grow later, as its font arrives. Follow that until a hand takes over.
  const growth = new ResizeObserver(bringIntoSight);
  for (const type of ["pointerdown", "wheel", "focusin"])
    part("controls").addEventListener(type, () => growth.disconnect(), { passive: true });

  const mark = whenChanged((/** @type {string} */ named) => {
    const names = named.split(",");
    for (const element of root.querySelectorAll("[data-control], [data-option]")) {
      const name = element.getAttribute("data-control") ?? element.getAttribute("data-option");
      element.toggleAttribute("data-named", names.includes(name ?? ""));
    }
    bringIntoSight();
    for (const element of root.querySelectorAll(".controls, .controls > *"))
      growth.observe(element);
  });

  store.renderers.push((state) => {
    const named = (state.lesson?.controls ?? hintOf(state).slice(1)).join();
    showChosen(state.scene.options["page.controls"], named);
    // A view's blocks come and go.
    mark(named, root.dataset.layout, state.lesson?.page, state.view?.blocks.length);
  });
}
