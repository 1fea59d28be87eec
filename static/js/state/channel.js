// Requests out and frames in. svm_core/engine/wire.py writes the frames.

const IN_FLIGHT = 3; // so that solving, travelling and painting overlap
const SEND_PAUSE = 10; // ms
const MAX_BATCH = 200;
const ARRAYS = { float64: Float64Array, float32: Float32Array, int8: Int8Array, uint8: Uint8Array };

function* sections(buffer) {
  const lengths = new DataView(buffer);
  for (let at = 0; at < buffer.byteLength;) {
    const [textLength, blobLength] = [lengths.getUint32(at, true), lengths.getUint32(at + 4, true)];
    const blob = at + 8 + textLength;
    const text = new TextDecoder().decode(new Uint8Array(buffer, at + 8, textLength));
    yield JSON.parse(text, (_, value) => {
      if (!value?.$array) return value;
      const [type, start, end, shape] = value.$array;
      return Object.assign(new ARRAYS[type](buffer.slice(blob + start, blob + end)), { shape });
    });
    at = blob + blobLength;
  }
}

/** Add to a list. A live request replaces the last one of its gesture; nothing else is dropped. */
export function enqueue(list, entry, traits) {
  const [last, next] = [list.at(-1)?.request, entry.request];
  const continues = next.live && last?.live && last.op === next.op && last.gesture === next.gesture;
  if (continues && traits[next.op].merges) list.pop();
  list.push(entry);
}

export class Channel {
  #queue = [];
  #flights = [];
  #count = 0;
  #timer = null;
  #sentAt = -Infinity;
  // Asked anything before "start", the server would answer with its default scene.
  #started = false;
  online = true;
  /** When the server last answered, or was first asked since. */
  heardAt = 0;

  constructor(transport, traits, onFrame) {
    Object.assign(this, { transport, traits });
    transport.listen((buffer) => {
      const frame = Object.fromEntries(sections(buffer));
      if ("ack" in frame)
        this.#flights = this.#flights.filter((batch) => batch.at(-1).number > frame.ack);
      this.heardAt = performance.now();
      onFrame(frame);
      this.#flush();
    });
  }

  /** The requests that no frame has shown yet, oldest first. */
  get pending() {
    return [...this.#flights.flat(), ...this.#queue].map((entry) => entry.request);
  }

  send(request) {
    const entry = { number: ++this.#count, request };
    enqueue(this.#queue, entry, this.traits);
    this.#started ||= request.op === "start";
    // Later in this task, so that requests made together travel together.
    queueMicrotask(() => this.#flush());
    return entry;
  }

  #flush() {
    if (!this.#started || !this.online || this.#timer) return;
    if (!this.#queue.length || this.#flights.length >= IN_FLIGHT) return;
    const wait = this.#sentAt + SEND_PAUSE - performance.now();
    if (wait > 0) {
      this.#timer = setTimeout(() => ((this.#timer = null), this.#flush()), wait);
      return;
    }
    // A chunk of a file ends a batch, which keeps every message under the server's limit.
    const end = this.#queue.findIndex((entry) => entry.request.op === "chunk") + 1 || MAX_BATCH;
    const batch = this.#queue.splice(0, Math.min(end, MAX_BATCH));
    this.#sentAt = performance.now();
    if (!this.#flights.length) this.heardAt = this.#sentAt;
    this.#flights.push(batch);
    this.transport.send(JSON.stringify([batch.at(-1).number, batch.map((entry) => entry.request)]));
    this.#flush();
  }
}
