import assert from "node:assert/strict";
import test from "node:test";
import { enqueue } from "../../static/js/state/channel.js";

test("a drag keeps only its last move, and a spray keeps every point", () => {
  const [queue, traits] = [[], { move: { merges: true }, add: { merges: false } }];
  for (const [number, op] of ["move", "move", "add", "add"].entries())
    enqueue(queue, { number, request: { op, live: true, gesture: "one" } }, traits);
  assert.deepEqual(
    queue.map((entry) => entry.number),
    [1, 2, 3],
  );
});
