import assert from "node:assert/strict";
import test from "node:test";
import { trainingAndTest } from "../../static/js/state/files.js";
import { surplus } from "../../static/js/state/storage.js";

test("storage lets go of what was unused for longest, by size, count and age", () => {
  const label = (usedAt, bytes = 1) => ({ key: usedAt, usedAt, bytes });
  assert.deepEqual(surplus([label(2, 9e7), label(1, 9e7), label(3, 9e7)], 3), [1]);
  const many = Array.from({ length: 102 }, (_, i) => label(i));
  assert.deepEqual(surplus(many, 102), [1, 0]);
  assert.deepEqual(surplus([label(0), label(7e8)], 7e8), [0]);
});

test("two files are told apart by their names, in either order", () => {
  const order = (...names) => trainingAndTest(names.map((name) => ({ name })))?.map((f) => f.name);
  for (const pair of [
    ["train.csv", "test.csv"],
    ["svmguide1", "svmguide1.t"],
    ["latest.csv", "digitsTest.csv"],
    ["zip.train", "zip.other"],
  ]) {
    assert.deepEqual(order(...pair), pair);
    assert.deepEqual(order(...pair.toReversed()), pair);
  }
  assert.equal(order("a.csv", "b.csv"), undefined);
  assert.equal(order("train.csv", "test.csv", "c.csv"), undefined);
});
