import assert from "node:assert/strict";
import test from "node:test";
import { Pace } from "../../static/js/state/pace.js";

const DISPLAY_FRAME = 1000 / 60; // ms

/**
 * A drag in simulated time, over a link that carries one frame at a time. `linkAt` gives its round
 * trip and a frame's time at each moment. What comes before time 0 is not counted.
 */
function drag(linkAt, { from = 0, seconds = 10 } = {}) {
  const pace = new Pace();
  const flights = [];
  let [linkFreeAt, nextMove, moved, frames, worstLag] = [from, from, false, 0, 0];
  for (let now = from; now < 1000 * seconds; now += 0.5) {
    while (flights[0]?.answeredAt <= now) {
      const flight = flights.shift();
      pace.learn(flight, now);
      if (flight.sentAt < 0) continue;
      worstLag = Math.max(worstLag, now - flight.sentAt);
      frames++;
    }
    if (now >= nextMove) [moved, nextMove] = [true, nextMove + DISPLAY_FRAME];
    if (moved && flights.length < pace.window) {
      const { roundTrip, frameTime } = linkAt(now);
      linkFreeAt = Math.max(linkFreeAt, now + roundTrip / 2) + frameTime;
      const answeredAt = linkFreeAt + roundTrip / 2;
      flights.push({ sentAt: now, inFlight: flights.length + 1, answeredAt });
      moved = false;
    }
  }
  return { rate: frames / seconds, worstLag };
}

for (const roundTrip of [1, 80, 300]) {
  for (const frameTime of [2, 16, 40, 200]) {
    test(`${roundTrip} ms away, with frames of ${frameTime} ms: a full link and no backlog`, () => {
      const { rate, worstLag } = drag(() => ({ roundTrip, frameTime }));
      const possible = 1000 / Math.max(frameTime, DISPLAY_FRAME);
      assert.ok(rate >= 0.85 * possible, `${rate} of ${possible} frames a second`);
      // An empty round trip, which includes the frame's own time, and two frames more.
      assert.ok(worstLag <= roundTrip + 3 * frameTime + 1, `${worstLag} ms behind`);
    });
  }
}

for (const [before, after, share] of [
  [1, 80, 0.92],
  [80, 200, 0.8],
  [200, 20, 0.95],
]) {
  test(`a round trip that goes from ${before} to ${after} ms in mid-drag is soon filled`, () => {
    const linkAt = (now) => ({ roundTrip: now < 0 ? before : after, frameTime: 8 });
    const { rate } = drag(linkAt, { from: -2000, seconds: 3 });
    assert.ok(rate >= share * 60, `${rate} frames a second`);
  });
}

test("one that turns narrow, with frames of all sizes, keeps no backlog", () => {
  let count = 0;
  const linkAt = (now) => ({
    roundTrip: 80,
    frameTime: now < -3000 ? 8 : [100, 20, 180, 60, 140][count++ % 5],
  });
  const { worstLag } = drag(linkAt, { from: -5000 });
  assert.ok(worstLag <= 80 + 4 * 100, `${worstLag} ms behind`);
});
