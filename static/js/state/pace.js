// How many messages may be on their way at once.

const MOST = 24;
const DRIFT = 0.25; // of the way to a slower round trip, each time that one is measured

/**
 * FAST TCP's rule, window = in flight × quickest / latest + 1: as many as the connection carries in
 * an empty round trip, and one more. So at most two frames ever wait behind others.
 */
export class Pace {
  window = 2;
  #quickest = Number.POSITIVE_INFINITY;

  /**
   * @param {number} roundTrip in ms, of a message that has just been answered
   * @param {number} inFlight when it was sent, itself included
   */
  learn(roundTrip, inFlight) {
    const taken = Math.max(roundTrip, 1); // some browsers round their clocks
    if (taken < this.#quickest) this.#quickest = taken;
    // Only a lone message shows that the connection itself has slowed.
    else if (inFlight === 1) this.#quickest += DRIFT * (taken - this.#quickest);
    this.window = Math.min(MOST, Math.ceil((inFlight * this.#quickest) / taken + 1));
  }
}
