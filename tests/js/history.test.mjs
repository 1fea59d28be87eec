import assert from "node:assert/strict";
import test from "node:test";
import { begun, bytesHeld, MAX_BYTES, MAX_STEPS, recorded } from "../../static/js/state/history.js";
import { confirmed, played, supersedes } from "../../static/js/state/journal.js";
import { sceneOf, spec } from "./scenes.mjs";

const [UNDO, REDO, LEAVE] = ["undo", "redo", "leave"].map((op) => ({ op }));
const play = (timeline, ...requests) =>
  requests.reduce((past, request) => played(spec, past, request), confirmed(spec, timeline))
    .timeline;
const move = (x) => ({ op: "move", index: 0, to: [x, 0], gesture: "drag", live: true });
const add = (x) => ({ op: "add", points: [[x, x, 1]] });

test("a gesture is one step, and looking around is none", () => {
  const [first, window] = [sceneOf(8), [0, 1, 0, 1]];
  const dragged = [4, 5, 6].reduce((past, x) => play(past, move(x)), begun(first));
  const undone = play(dragged, { op: "window", window }, UNDO);
  assert.equal(undone.scene.data, first.data);
  assert.deepEqual([undone.scene.window, undone.done], [window, []]);
  const redone = play(undone, REDO);
  assert.equal(redone.scene.data.X[0], 6);
  assert.deepEqual(play(recorded(redone, sceneOf(20)), UNDO).scene.window, window);
});

test("each click is a step, an edit ends what can be redone, and no change is no step", () => {
  const timeline = play(begun(sceneOf(0)), add(1), add(2), add(3), UNDO, UNDO, add(4), REDO);
  assert.deepEqual([...timeline.scene.data.X], [1, 1, 4, 4]);
  assert.equal(play(timeline, { op: "set", values: { C: 1 } }).done.length, 2);
});

test("the history is bounded, whichever arrays the edits copy", () => {
  for (const op of ["erase", "flip"]) {
    const edits = Array.from({ length: MAX_STEPS + 20 }, (_, index) => ({ op, index }));
    const timeline = play(begun(sceneOf(20_000)), ...edits);
    assert.ok(bytesHeld(timeline) <= MAX_BYTES);
    assert.ok(timeline.done.length >= 20 && timeline.done.length <= MAX_STEPS);
  }
});

test("the points set aside outlast any lesson, and leaving it can be undone", () => {
  const own = sceneOf(5);
  const lesson = recorded(begun(own), sceneOf(3, { lesson: ["dual", 0] }));
  const clicks = Array.from({ length: MAX_STEPS + 5 }, (_, x) => add(x));
  const presenting = { op: "options", values: { "page.mode": "present", "dual.x": 1 } };
  const left = play(lesson, ...clicks, presenting, LEAVE);
  assert.equal(left.scene.data, own.data);
  assert.deepEqual(left.scene.options, { "page.mode": "present" });
  assert.deepEqual(play(left, UNDO).scene.lesson, ["dual", 0]);
  assert.equal(play(begun(lesson.scene), LEAVE).scene.lesson, null);
});

test("a drag keeps only its last move, and a spray keeps every point", () => {
  const spray = { ...add(1), gesture: "spray", live: true };
  assert.ok(supersedes(spec, move(2), move(1)));
  assert.ok(!supersedes(spec, { ...move(2), gesture: "next" }, move(1)));
  assert.ok(!supersedes(spec, spray, spray));
});
