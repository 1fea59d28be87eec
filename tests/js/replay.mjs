// Run by tests/engine/test_wire.py: the page's own code follows an engine's frames, and must then
// hold what one full frame gives.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { decode } from "../../static/js/state/frames.js";
import { Work } from "../../static/js/state/work.js";

const { spec, rounds } = JSON.parse(readFileSync(0, "utf8"));

function hear(work, code) {
  work.receive(decode(Uint8Array.from(Buffer.from(code, "base64")).buffer));
  return { ...work.sections, scene: work.timeline.scene };
}

const follower = new Work(spec, () => {});
for (const { frames, full } of rounds) {
  const held = frames.map((frame) => hear(follower, frame)).at(-1);
  assert.deepEqual(held, hear(new Work(spec, () => {}), full));
}
console.log(follower.timeline.done.length);
