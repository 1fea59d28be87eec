import assert from "node:assert/strict";
import test from "node:test";
import { Pace } from "../../static/js/state/pace.js";

const DISPLAY_FRAME = 1000 / 60; // ms
const SECONDS = 10;

/** A drag in simulated time, over a link that carries one frame at a time. */
function drag({ roundTrip, frameTime }) {
  const pace = new Pace();
  const flights = [];
  let [linkFreeAt, nextMove, moved, frames, worstLag] = [0, 0, false, 0, 0];
  for (let now = 0; now < 1000 * SECONDS; now += 0.5) {
    while (flights[0]?.answeredAt <= now) {
      const { sentAt, inFlight } = flights.shift();
      pace.learn(now - sentAt, inFlight);
      worstLag = Math.max(worstLag, now - sentAt);
      frames++;
    }
    if (now >= nextMove) [moved, nextMove] = [true, nextMove + DISPLAY_FRAME];
    if (moved && flights.length < pace.window) {
      linkFreeAt = Math.max(linkFreeAt, now + roundTrip / 2) + frameTime;
      const answeredAt = linkFreeAt + roundTrip / 2;
      flights.push({ sentAt: now, inFlight: flights.length + 1, answeredAt });
      moved = false;
    }
  }
  return { rate: frames / SECONDS, worstLag };
}

for (const roundTrip of [1, 80, 300]) {
  for (const frameTime of [2, 16, 40, 200]) {
    test(`${roundTrip} ms away, with frames of ${frameTime} ms: a full link and no backlog`, () => {
      const { rate, worstLag } = drag({ roundTrip, frameTime });
      const possible = 1000 / Math.max(frameTime, DISPLAY_FRAME);
      assert.ok(rate >= 0.7 * possible, `${rate} of ${possible} frames a second`);
      // An empty round trip, which includes the frame's own time, and two frames more.
      assert.ok(worstLag <= roundTrip + 3 * frameTime + 1, `${worstLag} ms behind`);
    });
  }
}
