// A grid of clear buttons over a drawn chart. It is one stop for Tab, and arrows move within it.
import { fillChildren, h, setAttribute } from "#js/dom.js";
import { INSETS } from "#js/sidebar/drawn-chart.js";

/** @typedef {{name: string, current: boolean}} CellButton */

/**
 * @param {HTMLElement} area the chart's
 * @param {(index: number) => void} press
 */
export function cellButtons(area, press) {
  const grid = h("div", { class: "cells", role: "group", "aria-label": "Settings to use" });
  const stack = h("div", { class: "gallery" });
  area.replaceWith(stack);
  stack.append(area, grid);
  let [columns, stop] = [1, 0];

  /** @param {number} index */
  function moveStop(index) {
    stop = index < grid.children.length ? index : 0;
    for (const [i, button] of [...grid.children].entries())
      setAttribute(button, "tabindex", i === stop ? 0 : -1);
  }
  grid.addEventListener("focusin", (/** @type {any} */ { target }) =>
    moveStop(Number(target.value)),
  );
  grid.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    /** @type {Record<string, number>} */
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
    if (!(event.key in steps)) return;
    event.preventDefault();
    grid.children[stop + steps[event.key]]?.focus();
  });
  const onclick = (/** @type {any} */ event) => press(Number(event.currentTarget.value));

  return {
    /** @type {(cells: CellButton[], across: number) => void} in reading order */
    fill(cells, across) {
      columns = across;
      grid.style.gridTemplateColumns = `repeat(${columns}, minmax(0, 1fr))`;
      fillChildren(
        grid,
        cells,
        () => h("button", { onclick }),
        (button, { name, current }, i) => {
          setAttribute(button, "value", i);
          setAttribute(button, "aria-label", name);
          setAttribute(button, "title", name);
          setAttribute(button, "aria-current", current);
        },
      );
      moveStop(stop);
    },
    /** The pixels of the chart's frame that have no cells. @type {(left: number, bottom: number) => void} */
    leave(left, bottom) {
      const [side, end] = INSETS;
      grid.style.inset = `${end}px ${side}px ${end + bottom}px ${side + left}px`;
    },
  };
}
