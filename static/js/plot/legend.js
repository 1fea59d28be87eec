// Legends, for the page and for exported pictures.
import { h } from "#js/dom.js";
import { markerPath } from "#js/plot/markers.js";

const LONG_LABEL = 24; // characters; a longer one is cut until it has the focus

/**
 * An entry: a mark, of which only the look matters.
 * @typedef {object} KeyParts
 * @property {boolean} [off] its layer is switched off
 * @property {boolean} [absent] it keeps its room, so that the canvas stays put as it comes and goes
 * @property {boolean} [small] a hollow point, which must not look like a ring
 * @property {LabRequest} [request] what pressing it sends
 * @property {string} [hint] what pressing it does
 * @typedef {Mark & KeyParts} Key
 */

/** A 24 × 16 sample of a mark. @param {Key} mark */
export function swatch({ glyph, style, data, small }) {
  /** @type {(name: string, fallback: string | null) => string} */
  const pick = (name, fallback) =>
    (name in style ? style[name] : (data?.[name]?.[0] ?? fallback)) ?? "none";
  const dash = style.line_dash === "solid" ? [] : (style.line_dash ?? []);
  const paint = {
    fill: pick("fill_color", null),
    "fill-opacity": Math.max(0.3, style.fill_alpha ?? 1),
    stroke: pick("line_color", "black"),
    "stroke-width": Math.min(3, style.line_width ?? 1),
    "stroke-dasharray": Array.isArray(dash) ? dash.join(" ") || null : "5 4",
  };
  const radius = ["circle", "square", "hourglass", undefined].includes(style.marker) ? 6 : 7.5;
  const outline = paint.fill === "none" ? "M0 8h24" : "M2 2h20v12H2z";
  const d = glyph === "Scatter" ? markerPath(style.marker, 12, 8, small ? 4 : radius) : outline;
  const size = { width: 24, height: 16, viewBox: "0 0 24 16" };
  return h("svg", { ...size, "aria-hidden": true }, h("path", { d, ...paint }));
}

/** One mark for each label. @type {<T extends Mark>(marks: T[]) => T[]} */
export function labelled(marks) {
  return [
    ...new Map(marks.filter((mark) => mark.label).map((mark) => [mark.label, mark])).values(),
  ];
}

/** @type {(key: Key, send?: (request: LabRequest) => void) => HTMLElement} */
function entry(key, send) {
  const label = key.label ?? "";
  const parts = [swatch(key), h("span", {}, label)];
  const common = { "data-label": label, "data-absent": key.absent ? "" : null };
  if (!key.request || !send) {
    const long = label.length > LONG_LABEL;
    return h(
      "span",
      { ...common, title: long ? label : null, tabindex: long ? 0 : null },
      ...parts,
    );
  }
  const onclick = () => key.request && send(key.request);
  const pressed = key.layer ? { "aria-pressed": !key.off } : { "aria-label": key.hint };
  return h("button", { ...common, ...pressed, title: key.hint, onclick }, ...parts);
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/** @type {(element: HTMLElement, keys: Key[], send?: (request: LabRequest) => void) => void} */
export function showLegend(element, keys, send) {
  const entries = labelled(keys);
  const summary = JSON.stringify(
    entries.map(({ label, off, absent, style }) => [
      label,
      off,
      absent,
      style.line_color,
      style.fill_color,
    ]),
  );
  if (shown.get(element) === summary) return;
  shown.set(element, summary);
  const focused = element.querySelector(":focus")?.getAttribute("data-label");
  const children = entries.map((key) => entry(key, send));
  element.replaceChildren(...children);
  children.find((child) => child.dataset.label === focused)?.focus();
}
