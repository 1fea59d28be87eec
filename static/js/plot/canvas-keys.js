// What the canvas's legend lists. An entry with a layer is that layer's switch.
import { classOrder, signedName } from "#js/controls/classes.js";
import { lineStyle, pinsOf, TIED, UNSURE, visiblePins } from "#js/plot/field.js";
import { pointStyle } from "#js/plot/points.js";

/** @typedef {import("#js/plot/legend.js").Key} Key */

const SAMPLE_SIZE = 12;
/** @type {Record<string, string>} */
const LAYER_NAMES = { rings: "the rings", errors: "the crosses", test: "the test points" };

/**
 * An entry for each class; or, given marks, for each class whose points are among them.
 * @type {(state: Pick<State, "scene" | "status">, spec: Spec, marks?: Mark[]) => Key[]}
 */
export function classKeys({ scene, status }, spec, marks) {
  /** @type {string[]} */
  const names = spec.tasks[status.task].has_classes ? scene.data.class_names : [];
  const isAmong = (/** @type {string} */ color) =>
    !marks || marks.some(({ style, label }) => !label && style.fill_color === color);
  return classOrder(names)
    .filter((label) => isAmong(spec.classes[label].color))
    .map((label) => ({
      label: signedName(names, label),
      glyph: "Scatter",
      style: pointStyle(spec.classes[label], SAMPLE_SIZE),
      data: {},
    }));
}

/**
 * @param {State} state
 * @param {Spec} spec
 * @param {Record<string, Mark & {count: number, stride?: number}>} drawn
 * @param {(layer?: string) => boolean} isOn
 * @returns {Key[]}
 */
export function canvasKeys({ scene, field, status }, spec, drawn, isOn) {
  /** @type {(name: string) => string} */
  const word = (name) =>
    name === "bound" && status.weighted
      ? "α at its cap"
      : (spec.tasks[status.task].legend[name] ?? spec.strokes[name].label);
  /** @type {(label: string, glyph: string, style: Mark["style"], more?: object) => Key} */
  const key = (label, glyph, style, more) => ({ label, glyph, style, data: {}, ...more });
  /** @type {(layer: string, applies: any) => object} */
  const switching = (layer, applies) => ({
    layer,
    off: !isOn(layer),
    absent: !applies,
    hint: `${isOn(layer) ? "Hide" : "Show"} ${LAYER_NAMES[layer] ?? `the ${layer}`}`,
    request: { op: "options", values: { [`layers.${layer}`]: isOn(layer) ? false : null } },
  });
  /** @type {(kind: string) => Key} */
  const ringKey = (kind) => {
    const { style, stride = 1, count, layer = "" } = drawn[kind];
    const label = stride > 1 ? `${word(kind)} (only 1 in ${stride} is marked)` : word(kind);
    return key(
      label,
      "Scatter",
      { ...style, ...lineStyle(spec.strokes[kind]) },
      switching(layer, count),
    );
  };
  /** @type {(label: number) => boolean} */
  const hasRegion = (label) =>
    field !== null && (field.rest === label || field.labels.includes(label));
  const blank = { fill_color: spec.no_class, line_color: spec.colors.muted };

  const classes = classKeys({ scene, status }, spec);
  const keys = [
    ...classes,
    key(word("boundary"), "Line", lineStyle(spec.strokes.boundary), {
      absent: !drawn.boundary.count,
    }),
    key(
      word("margins"),
      "Line",
      lineStyle(spec.strokes.margins),
      switching("margins", drawn.margins.count),
    ),
    key(
      "Shading",
      "Patch",
      { fill_color: spec.classes[1].tint, line_color: null },
      switching("shading", field),
    ),
    ...["free", "bound", "errors"].map(ringKey),
  ];
  if (status.test_points) {
    const hollow = pointStyle(spec.classes[1], SAMPLE_SIZE, true);
    keys.push(key("Test point", "Scatter", hollow, { ...switching("test", true), small: true }));
  }
  if (classes.length > 2) keys.push(key("Votes tie", "Patch", blank, { absent: !hasRegion(TIED) }));
  if (hasRegion(UNSURE)) keys.push(key("Undecided", "Patch", blank));
  for (const [index, { label, letter, look }] of visiblePins(
    pinsOf({ scene, status }),
    scene.projection,
  )) {
    const unpin = {
      request: { op: "unpin", index },
      hint: `Remove pinned fit ${letter}: ${label}`,
    };
    keys.push(key(`${letter}: ${label}`, "Line", lineStyle(spec.pins[look ?? 0]), unpin));
  }
  return keys;
}
