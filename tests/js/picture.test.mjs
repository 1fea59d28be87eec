import assert from "node:assert/strict";
import { test } from "node:test";
import { unpack } from "../../static/js/plot/field.js";
import { bulks } from "../../static/js/plot/points.js";
import { ringMarks } from "../../static/js/plot/rings.js";

const [END, BREAK] = [65534, 65535];

test("an outline's line leaves out the edge of its box", () => {
  const half = END / 2;
  const outline = [
    half,
    0,
    half,
    END,
    END,
    END,
    END,
    0,
    half,
    0,
    BREAK,
    BREAK,
    0,
    half,
    half,
    half,
  ];
  const segments = ({ x, y }) =>
    x.flatMap((to, i) => (Number.isNaN(to + x[i - 1]) ? [] : [[x[i - 1], y[i - 1], to, y[i]]]));
  assert.equal(segments(unpack([outline], [0, 2, 0, 4])).length, 5);
  assert.deepEqual(segments(unpack([outline], [0, 2, 0, 4], true)), [
    [1, 0, 1, 4],
    [0, 2, 1, 2],
  ]);
});

test("rings get thinner and then fewer, and those that are drawn stay the same", () => {
  const stroke = { color: "black", width: 2 };
  const strokes = { bound: stroke, free: stroke, errors: stroke };
  const X = Float64Array.from({ length: 40000 }, (_, i) => i);
  const bound = (count) => {
    const flags = new Uint8Array(20000).fill(2, 0, count);
    return ringMarks(flags, { X, test: [], size: 9 }, null, strokes, true).bound;
  };
  const [few, many, crowd, next] = [10, 300, 9000, 9001].map(bound);
  assert.deepEqual([few.data.x.length, many.data.x.length], [10, 300]);
  assert.ok(few.style.line_width === 2 && many.style.line_width < 1.2);
  assert.ok(Math.abs(crowd.data.x.length * crowd.stride - 9000) < 200 && crowd.stride > 20);
  assert.deepEqual(next.data.x.slice(0, crowd.data.x.length), crowd.data.x);
});

test("a point is as large as its own weight and its class's make it", () => {
  const [labels, held] = [
    [0, 1, 1, 1],
    [0, 0, 0, 0],
  ];
  const sizes = (weights, settings) =>
    bulks(labels, held, weights, { class_weights: [], ...settings }, { has_classes: true });
  assert.equal(sizes([5, 5, 5, 5]), null);
  assert.deepEqual([...sizes([1, 8, 1, 1], { class_weights: [8] })], [2, 2, 1, 1]);
  assert.ok(Math.abs(sizes([1, 1, 1, 1], { balanced: true })[0] ** 3 - 3) < 1e-5);
});
