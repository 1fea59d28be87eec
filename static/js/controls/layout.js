// Chooses among the arrangements in css/layout.css, by the lab's own size and what is open in it.
import { isPresenting } from "#js/controls/presenting.js";
import { setAttribute } from "#js/dom.js";

// In pixels, at the ordinary size of type.
const [THREE_COLUMNS, TWO_COLUMNS, TABLET, PHONE_LENGTH, PHONE_HEIGHT] = [1100, 760, 860, 560, 500];
const LARGE_TYPE = 4 / 3; // as in base.css

/** @param {{width: number, height: number, hasSide: boolean, presenting: boolean}} page */
export function arrangement({ width, height, hasSide, presenting }) {
  if (width < PHONE_LENGTH || (width < TABLET && height > width))
    return { layout: "below", large: false };
  if (height < PHONE_HEIGHT) return { layout: "short", large: false };
  const large = presenting && width >= TABLET;
  const needed = (hasSide ? THREE_COLUMNS : TWO_COLUMNS) * (large ? LARGE_TYPE : 1);
  return { layout: width < needed ? "beside" : "wide", large };
}

/** @param {App} app */
export function attachLayout({ store, root }) {
  let size = { width: root.offsetWidth, height: root.offsetHeight };
  function arrange() {
    const { view, file, lesson, scene } = store.state ?? {};
    const hasSide = Boolean(view || file || lesson);
    const { layout, large } = arrangement({
      ...size,
      hasSide,
      presenting: scene && isPresenting(scene),
    });
    setAttribute(root, "data-layout", layout);
    root.toggleAttribute("data-presenting", Boolean(large));
  }
  new ResizeObserver(() => {
    size = { width: root.offsetWidth, height: root.offsetHeight };
    arrange();
  }).observe(root);
  arrange();
  store.renderers.push(arrange);
}
