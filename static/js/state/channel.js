// The numbered messages of one connection, and which of them still wait for an answer.
import { Pace } from "#js/state/pace.js";

const SEND_PAUSE = 10; // ms; the server allows little more than 100 messages a second
const CHUNK_BYTES = 120_000;
const CHUNKS_IN_FLIGHT = 2;

/** @typedef {{sequence: number, entries: number, sentAt: number, inFlight: number}} Flight */

/** @param {Uint8Array} bytes */
export function base64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** Once its connection is lost, nothing that waits on a channel goes on. */
export class Channel {
  /** @type {Flight[]} */
  #flights = [];
  #pace = new Pace();
  // Two outputs of one notebook's Lab hear each other's answers, so each counts from its own start.
  #sequence = Math.floor(Math.random() * 1e6);
  #sentAt = Number.NEGATIVE_INFINITY;
  #heardAt = 0;
  #send;
  #wake = () => {};
  #closed = false;

  /** @param {(message: string) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** How many of the journal's entries are on their way. */
  get carrying() {
    return this.#flights.reduce((sum, flight) => sum + flight.entries, 0);
  }

  /** For how many ms an answer has been owed, with nothing heard. */
  get silence() {
    const [oldest] = this.#flights;
    return oldest ? performance.now() - Math.max(oldest.sentAt, this.#heardAt) : 0;
  }

  /**
   * @param {LabRequest[]} requests
   * @param {number} entries how many of the journal's entries they settle
   */
  post(requests, entries = 0) {
    if (this.#closed) return;
    const sequence = ++this.#sequence;
    this.#sentAt = performance.now();
    const inFlight = this.#flights.length + 1;
    this.#flights.push({ sequence, entries, sentAt: this.#sentAt, inFlight });
    this.#send(JSON.stringify([sequence, requests]));
  }

  /**
   * Send bytes for the next request to read.
   * @param {Uint8Array} bytes
   */
  async upload(bytes) {
    for (let at = 0; at === 0 || at < bytes.length; at += CHUNK_BYTES) {
      await this.until(() => this.#flights.length < CHUNKS_IN_FLIGHT);
      await this.room();
      const data = base64(bytes.subarray(at, at + CHUNK_BYTES));
      this.post([{ op: "chunk", data, first: at === 0 }]);
    }
    await this.drained();
  }

  /**
   * Note a frame. The server answers all messages up to `ack` together.
   * @param {number | undefined} ack
   * @returns {number} how many of the journal's entries that settles
   */
  heard(ack) {
    this.#heardAt = performance.now();
    const count = this.#flights.findIndex((flight) => flight.sequence === ack) + 1;
    const answered = this.#flights.splice(0, count);
    const last = answered.at(-1);
    if (last) this.#pace.learn(last, this.#heardAt);
    this.stir();
    return answered.reduce((sum, flight) => sum + flight.entries, 0);
  }

  /** Have the waiter look at its condition again. */
  stir() {
    this.#wake();
  }

  close() {
    this.#closed = true;
  }

  /** @param {() => unknown} condition */
  async until(condition) {
    while (this.#closed || !condition()) {
      await new Promise((resolve) => {
        this.#wake = () => resolve(null);
      });
    }
  }

  drained() {
    return this.until(() => !this.#flights.length);
  }

  /** Wait until another message would build no backlog. */
  async room() {
    await this.until(() => this.#flights.length < this.#pace.window);
    const wait = this.#sentAt + SEND_PAUSE - performance.now();
    if (wait > 0) await new Promise((resolve) => setTimeout(resolve, wait));
  }
}
