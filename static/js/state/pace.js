// How many messages may be on their way at once.

const MOST = 24;
const HAND = 1000 / 60; // ms from one move to the next

/**
 * FAST TCP's rule, window = in flight × empty round trip / latest + 1: as many as the connection
 * carries, and one more. So at most two frames ever wait behind others.
 */
export class Pace {
  window = 2;
  /** The round trip of a message that waits behind none of ours, in ms. */
  #empty = Number.POSITIVE_INFINITY;
  /** @type {number[]} when the latest answers came */
  #answers = [];

  /**
   * @param {{sentAt: number, inFlight: number}} message and how many were in flight with it
   * @param {number} answeredAt
   */
  learn({ sentAt, inFlight }, answeredAt) {
    const taken = Math.max(answeredAt - sentAt, 1); // some browsers round their clocks
    this.#answers = [...this.#answers.filter((time) => time > sentAt), answeredAt];
    // Until the first answer after it, the message was not waiting for frames to come through. If
    // that is much of its time, and the frames then came as fast as a hand asks for them, it is the
    // connection that has slowed. So that shows at once, also in a drag, which sends no lone message.
    const silence = this.#answers[0] - sentAt;
    const brisk = taken - silence < 1.5 * HAND * (this.#answers.length - 1);
    if (silence > taken / 2) this.#empty = Math.max(this.#empty, brisk ? taken : silence);
    this.#empty = Math.min(this.#empty, taken);

    const carried = Math.ceil((inFlight * this.#empty) / taken + 1);
    // Nothing piles up on a connection that keeps up with the hand, so that needs no slow start.
    const everyMove = Math.ceil(this.#empty / HAND) + 1;
    const keepsUp = brisk || (inFlight > 1 && this.window >= everyMove);
    const clear = keepsUp && taken - this.#empty < 1.5 * HAND;
    this.window = Math.min(MOST, clear ? Math.max(everyMove, carried) : carried);
  }
}
