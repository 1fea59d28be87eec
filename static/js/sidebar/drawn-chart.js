// A chart without axes, whose marks the browser lays out itself, in pixels from the bottom left.
import { emphasisOf } from "#js/plot/sketch.js";
import { chart } from "#js/sidebar/chart.js";

/** Pixels between the chart's element and its frame: at each side, and above and below. */
export const INSETS = [12, 8];

/**
 * @typedef {object} Layout
 * @property {string} title
 * @property {number} height of the frame
 * @property {Mark[]} marks
 * @property {string[]} [caption] of the exported figure, in place of the canvas's
 */

/**
 * @param {App} app
 * @param {BlockOwner} owner
 * @param {(width: number, emphasis: Emphasis) => Layout} layOut
 */
export function drawnChart(app, owner, layOut) {
  const axis = (/** @type {number} */ high) => ({ label: null, low: 0, high, log: false });
  const shown = chart(app, /** @type {Py.Chart} */ ({ x: axis(1), y: axis(1) }), owner);
  const area = /** @type {HTMLElement} */ (shown.element.querySelector(".chart"));
  let width = 0;

  function redraw() {
    if (width <= 0) return;
    const emphasis = emphasisOf(app.store.state);
    const layout = layOut(width, emphasis);
    const height = layout.height + 2 * INSETS[1];
    shown.update({ ...layout, height, exact: true, x: axis(width), y: axis(layout.height) });
    shown.point?.(app.store.state.hover);
  }

  // A new height must wait for the next display frame, or the observer would hear its own echo.
  const observer = new ResizeObserver(([{ contentRect }]) => {
    const room = Math.floor(contentRect.width) - 2 * INSETS[0];
    if (room !== width) requestAnimationFrame(redraw);
    width = room;
  });
  observer.observe(area);

  return {
    element: shown.element,
    area,
    redraw,
    point: (/** @type {number | null} */ row) => area.style.height && shown.point?.(row),
    dispose() {
      width = 0;
      observer.disconnect();
      shown.dispose?.();
    },
  };
}
