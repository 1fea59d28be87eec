import assert from "node:assert/strict";
import test from "node:test";
import { anchorOf, inUse, placesOf } from "../../static/js/state/table.js";

const spec = {
  models: { svc: { task: "classes" } },
  tasks: { classes: { has_classes: true, has_target: false } },
};
const ROWS = [
  [7, 1, 10, 0, 0],
  [8, 3, NaN, 1, 1],
  [NaN, 5, 30, 1, 1],
  [9, 6, 50, NaN, NaN],
];

const sceneWith = (features, settings = {}) => ({
  settings: { model: "svc", ...settings },
  projection: { across: 1, up: 2, features, anchor: null },
  pins: [{ axes: [1, 2] }, { axes: [0, 2] }],
  data: {
    X: Float64Array.from(ROWS.flat()),
    labels: Uint8Array.of(0, 1, 1, 0),
    test: new Uint8Array(4),
    column_names: ["id", "a", "b", "kind", "class"],
    levels: [[], [], [], ["p", "q"], ["no", "yes"]],
    label: { column: 4, above: null, positive: null, negative: null },
    weight_column: null,
    queries: Float64Array.of(1, 2, 3, 0, NaN),
    query_texts: [{ name: "name", place: 0, cells: ["Ann"] }],
  },
});

test("a row is drawn unless it lacks its label or a fitted number", () => {
  const places = (...args) => [...placesOf(spec, sceneWith(...args))];
  const filled = [1, 10, 3, 20, 5, 30, NaN, NaN];
  assert.deepEqual(places([1, 2, 3]), [1, 10, NaN, NaN, 5, 30, NaN, NaN]);
  assert.deepEqual(places([1, 3]), filled);
  assert.deepEqual(places([1, 2], { fill_gaps: true }), filled);
});

test("a slice holds numbers at their means and categories at their commonest level", () => {
  assert.deepEqual(anchorOf(sceneWith([1, 2])), [7.5, 3, 20, 1, 1]);
});

test("a link has only the columns in use", () => {
  const { data, projection, pins } = inUse(spec, sceneWith([1, 3]));
  assert.deepEqual(data.column_names, ["a", "b", "kind", "class"]);
  assert.deepEqual(
    [...data.X],
    ROWS.flatMap((row) => row.slice(1)),
  );
  assert.deepEqual([[...data.queries], data.query_texts], [[2, 3, 0, NaN], []]);
  assert.deepEqual([projection.across, projection.up, projection.features], [0, 1, [0, 2]]);
  assert.deepEqual([data.label.column, pins[0].axes, pins[1].axes], [3, [0, 1], [0, 0]]);
});
