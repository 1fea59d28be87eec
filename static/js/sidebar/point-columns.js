// The columns of the table of points: what each holds, and how a cell shows and edits it.
import { figure, h, onTyped, parseNumber, setAttribute, setField, setText } from "#js/dom.js";
import { markerPath } from "#js/plot/markers.js";
import { showChoices } from "#js/sidebar/inputs.js";
import { cellOf, isUnlabelled, taskOf } from "#js/state/table.js";

const MAX_CHOICES = 100; // a column with more levels holds names, which are only shown
const TOLERANCE = 1e-6; // less than this, beside the target, is the solver's or float32's rounding

/**
 * @typedef {object} Source what the cells read
 * @property {Scene} scene
 * @property {Spec} spec
 * @property {Py.PointTable} block
 * @property {Py.PointTable["values"] | State["values"]} values
 *
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {(source: Source, row: number) => number} value it sorts by this; NaN if there is none
 * @property {(send: (request: any) => void) => HTMLElement} create `send` adds the row
 * @property {(element: any, value: number, source: Source) => void} fill
 * @property {string} [label] of its controls, if it has any
 */

/** @type {(key: string, title: string, value: Column["value"], request: (typed: number | string) => object) => Column} */
function numberField(key, title, value, request) {
  return {
    key,
    title,
    label: title,
    value,
    create(send) {
      const input = h("input", { type: "text", autocomplete: "off", enterkeyhint: "done" });
      onTyped(input, () => send(request(parseNumber(input.value))));
      return input;
    },
    fill: (input, number) =>
      setField(
        input,
        Number.isNaN(number) ? "" : String(Number(number.toPrecision(12))).replace("-", "−"),
      ),
  };
}

/** @type {(key: string, title: string, value: Column["value"]) => Column} */
const result = (key, title, value) => ({
  key,
  title,
  value,
  create: () => h("span"),
  fill: (span, number) =>
    setText(span, Number.isNaN(number) ? "–" : figure(number, Math.abs(number) < 1000 ? 3 : 4)),
});

/** A blank is a gap. @type {(scene: Scene, column: number) => Column} */
function feature({ data }, column) {
  const [key, title, levels] = [`x${column}`, data.column_names[column], data.levels[column]];
  /** @type {Column["value"]} */
  const value = ({ scene }, row) => cellOf(scene.data, row, column);
  const request = (/** @type {unknown} */ cell) => ({
    op: "cell",
    column,
    value: cell === "" ? null : cell,
  });
  if (!levels.length) return numberField(key, title, value, request);
  if (levels.length > MAX_CHOICES)
    return {
      ...result(key, title, value),
      fill: (span, code) => setText(span, levels[code] ?? ""),
    };
  return {
    key,
    title,
    label: title,
    value,
    create(send) {
      const onchange = () =>
        send(request(list.selectedIndex < levels.length ? list.selectedIndex : ""));
      const list = h("select", { class: "level-cell", onchange });
      return list;
    },
    fill: (list, code) =>
      showChoices(list, [...levels, "missing"], Number.isNaN(code) ? levels.length : code),
  };
}

/** It shows the class's marker, which leaves room for the figures. @type {Column} */
const CLASS = {
  key: "class",
  title: "Class",
  label: "Class",
  value: ({ scene: { data } }, row) => (isUnlabelled(data, row) ? NaN : data.labels[row]),
  create(send) {
    const list = h("select", { onchange: () => send({ op: "flip", to: list.selectedIndex }) });
    const icon = h("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path"));
    return h("span", { class: "class-cell" }, icon, list);
  },
  fill({ firstChild: icon, lastChild: list }, label, { scene, spec }) {
    list.disabled = Number.isNaN(label);
    if (list.disabled) {
      icon.firstChild.removeAttribute("d");
      return showChoices(list, ["No class"], 0);
    }
    const { marker, color, scale } = spec.classes[label];
    setAttribute(icon.firstChild, "d", markerPath(marker, 8, 8, 5 * scale));
    setAttribute(icon.firstChild, "fill", color);
    showChoices(list, scene.data.class_names, label);
  },
};

const WEIGHT = numberField(
  "weight",
  "Weight",
  ({ scene }, row) => scene.data.weights[row],
  (weight) => ({ op: "weigh", weight }),
);

/** @type {Column} */
const TEST = {
  key: "test",
  title: "Test",
  label: "Test use",
  value: ({ scene }, row) => scene.data.test[row],
  create(send) {
    const box = h("input", {
      type: "checkbox",
      onchange: () => send({ op: "hold-out", test: box.checked }),
    });
    return box;
  },
  fill(box, isTest) {
    box.checked = Boolean(isTest);
  },
};

/** @type {Column} */
const DELETE = {
  key: "delete",
  title: "",
  label: "Delete the row",
  value: () => 0,
  create: (send) => h("button", { title: "Delete", onclick: () => send({ op: "erase" }) }, "×"),
  fill() {},
};

/** @type {(value: number, scale?: number) => number} */
const cleaned = (value, scale = 1) =>
  Math.abs(value) < TOLERANCE * Math.max(1, scale) ? 0 : value;
/** @type {Column["value"]} */
const alphaOf = ({ values }, row) => values?.alpha[row] ?? NaN;
/** @type {Column["value"]} */
const fOf = ({ values }, row) => values?.f[row] ?? NaN;

/** @type {Column["value"]} */
function marginOf(source, row) {
  const isPositive = source.scene.data.labels[row] === source.block.positive;
  return isPositive ? fOf(source, row) : -fOf(source, row);
}

/** @type {Column["value"]} */
function slackOf(source, row) {
  const { block, scene, spec } = source;
  const task = taskOf(spec, scene);
  if (Number.isNaN(alphaOf(source, row))) return NaN;
  if (task.has_classes) return cleaned(Math.max(0, 1 - marginOf(source, row)));
  if (!task.has_target) return cleaned(Math.max(0, -fOf(source, row)));
  const target = cellOf(scene.data, row, scene.projection.up);
  const excess = Math.abs(target - fOf(source, row)) - block.tube;
  return cleaned(Math.max(0, excess), Math.abs(target));
}

/** @type {Column} */
const CASE = {
  key: "case",
  title: "Support vector",
  value: ({ block }, row) => block.cases[row] ?? NaN,
  create: () => h("span"),
  fill: (span, kind, { block }) => setText(span, block.case_names[kind] ?? "–"),
};

/**
 * The columns on the canvas that the fit uses: data on a line has only one.
 * @type {(spec: Spec, scene: Scene) => number[]}
 */
export function shownAxes(spec, scene) {
  const { across, up, features } = scene.projection;
  return taskOf(spec, scene).has_target || features.includes(up) ? [across, up] : [across];
}

/** The canvas's columns, and what the fit says of each row. @type {(source: Source) => Column[]} */
export function solutionColumns({ scene, spec }) {
  const { has_classes, supervised } = taskOf(spec, scene);
  const f = result("f", "f(x)", (source, row) =>
    supervised ? fOf(source, row) : cleaned(fOf(source, row)),
  );
  return [
    ...shownAxes(spec, scene).map((column) => feature(scene, column)),
    ...(has_classes ? [CLASS] : []),
    result("alpha", "α", alphaOf),
    has_classes ? result("margin", "y f(x)", marginOf) : f,
    result("slack", "Slack", slackOf),
    CASE,
  ];
}

/** @type {(source: Source, columns: number[]) => Column[]} */
export function dataColumns({ scene, spec }, columns) {
  const features = columns.map((column) => feature(scene, column));
  return [...features, ...(taskOf(spec, scene).has_classes ? [CLASS] : []), WEIGHT, TEST, DELETE];
}

/**
 * The rows in a column's order. Those without a value come last, and ties keep the rows' order.
 * @type {(source: Source, column: Column | undefined, falling: boolean) => number[]}
 */
export function sortedRows(source, column, falling) {
  const rows = [...source.scene.data.labels.keys()];
  if (!column) return falling ? rows.reverse() : rows;
  const keys = Float64Array.from(rows, (row) => (falling ? -1 : 1) * column.value(source, row));
  const last = keys.map((key) => (Number.isNaN(key) ? Number.MAX_VALUE : key));
  return rows.sort((first, second) => last[first] - last[second]);
}
