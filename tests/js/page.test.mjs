import assert from "node:assert/strict";
import { test } from "node:test";
import { distanceToSegment, weighing } from "../../static/js/plot/editing.js";

test("a stroke reaches what lies along it, and nothing beyond its ends", () => {
  const distance = (point, end = [10, 0]) => distanceToSegment(point, [0, 0], end);
  assert.deepEqual([distance([5, 2]), distance([13, 4]), distance([3, 4], [0, 0])], [2, 5, 5]);
});

test("a weight stays within the server's limits, and can leave 0", () => {
  const weight = (from, factor) => weighing(0, from, factor).weight;
  assert.deepEqual(
    [weight(0, 2), weight(0, 0.5), weight(9e5, 2), weight(3, 0.5)],
    [1, 0, 1e6, 1.5],
  );
});
