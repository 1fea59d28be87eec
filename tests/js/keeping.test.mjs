import assert from "node:assert/strict";
import test from "node:test";
import { surplus } from "../../static/js/state/storage.js";

test("storage lets go of what was unused for longest, by size, count and age", () => {
  const label = (usedAt, bytes = 1) => ({ key: usedAt, usedAt, bytes });
  assert.deepEqual(surplus([label(2, 9e7), label(1, 9e7), label(3, 9e7)], 3), [1]);
  const many = Array.from({ length: 102 }, (_, i) => label(i));
  assert.deepEqual(surplus(many, 102), [1, 0]);
  assert.deepEqual(surplus([label(0), label(7e8)], 7e8), [0]);
});
