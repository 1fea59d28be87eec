// Chooses among the arrangements in css/layout.css, by the lab's own size and what is open in it.

import { isPresenting } from "#js/controls/presenting.js";
import { setAttribute, whenChanged } from "#js/dom.js";

const [TABLET, PHONE_LENGTH, PHONE_HEIGHT] = [860, 560, 500]; // pixels
const [THREE_COLUMNS, TWO_COLUMNS] = [64, 50]; // in sizes of the type
const USUAL_TYPE = 15; // pixels
/** The type grows with the lab: so many times its size fit across, and down. */
const [READING, PRESENTING] = [
  [112, 56],
  [68, 38],
];

/** @param {{width: number, height: number, hasSide: boolean, presenting: boolean}} page */
export function arrangement({ width, height, hasSide, presenting }) {
  if (width < PHONE_LENGTH || (width < TABLET && height > width))
    return { layout: "below", type: USUAL_TYPE };
  if (height < PHONE_HEIGHT) return { layout: "short", type: USUAL_TYPE };
  const [across, down] = presenting ? PRESENTING : READING;
  const type = Math.max(USUAL_TYPE, Math.floor(4 * Math.min(width / across, height / down)) / 4);
  const needed = hasSide ? THREE_COLUMNS + (presenting ? 0 : 9) : TWO_COLUMNS;
  return { layout: width < needed * type ? "beside" : "wide", type };
}

/** @param {App} app */
export function attachLayout({ store, root, host }) {
  root.toggleAttribute("data-guest", !host.ownPage || window !== window.top);
  let size = { width: root.offsetWidth, height: root.offsetHeight };
  const setType = whenChanged((/** @type {number} */ type) =>
    root.style.setProperty("--text", `${type}px`),
  );
  function arrange() {
    const { view, lesson, scene } = store.state ?? {};
    const presenting = Boolean(scene && isPresenting(scene));
    const hasSide = Boolean(view || lesson);
    const { layout, type } = arrangement({ ...size, hasSide, presenting });
    setAttribute(root, "data-layout", layout);
    setType(type);
    root.toggleAttribute("data-presenting", presenting);
  }
  new ResizeObserver(() => {
    size = { width: root.offsetWidth, height: root.offsetHeight };
    arrange();
  }).observe(root);
  arrange();
  store.renderers.push(arrange);
}
