// What the page shows: the server's last frame, with the hand's unanswered edits played over it.
import { Channel } from "#js/state/channel.js";

function withPoints(state, change) {
  const [X, y] = [Array.from(state.points.X), Array.from(state.points.y)];
  change(X, y);
  state.points = { ...state.points, X, y };
}

const PREVIEWS = {
  add: (state, { points }) =>
    withPoints(state, (X, y) => points.forEach(([a, b, sign]) => (X.push(a, b), y.push(sign)))),
  move: (state, { index, to }) => withPoints(state, (X) => X.splice(2 * index, 2, ...to)),
  erase: (state, { index }) =>
    withPoints(state, (X, y) => (X.splice(2 * index, 2), y.splice(index, 1))),
  flip: (state, { index }) => withPoints(state, (_, y) => (y[index] *= -1)),
  window: (state, { window }) => (state.scene = { ...state.scene, window }),
  view: (state, { view }) => (state.scene = { ...state.scene, view }),
  set: (state, { values }) =>
    (state.scene = { ...state.scene, settings: { ...state.scene.settings, ...values } }),
  options: (state, { values }) => (state.options = { ...state.options, ...values }),
};

export class Store extends EventTarget {
  #received = {};
  #state = null;
  #scheduled = false;
  #gestures = 0;
  /** Each is called with the state once a display frame, if anything changed. */
  renderers = [];
  /** What only this browser needs to know. */
  local = {
    tool: 1,
    snap: false,
    hover: null,
    held: null,
    offline: false,
    edited: false,
    refusals: 0,
  };

  constructor(transport, traits) {
    super();
    this.channel = new Channel(transport, traits, (frame) => {
      Object.assign(this.#received, frame);
      // A refused value changes no section, yet its control must be drawn again to drop it.
      if (frame.error) this.local.refusals++;
      this.refresh();
      this.emit("frame", frame);
    });
  }

  emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  on(name, listener) {
    this.addEventListener(name, (event) => listener(event.detail));
  }

  get state() {
    if (this.#state || !this.#received.scene) return this.#state;
    const pending = this.channel.pending;
    this.#state = {
      ...this.#received,
      ...this.local,
      options: {},
      pending,
      confirmed: this.#received,
    };
    for (const request of pending) PREVIEWS[request.op]?.(this.#state, request);
    return this.#state;
  }

  send(request) {
    if (
      this.local.offline &&
      !(request.op in PREVIEWS) &&
      !["settle", "resize"].includes(request.op)
    ) {
      this.emit("notice", { text: "That needs the server. Try again when it is back." });
      return;
    }
    this.emit("request", this.channel.send(request));
    this.refresh();
  }

  /** A drag, a spray or a slider's run: one step to undo. */
  gesture() {
    const gesture = `${performance.timeOrigin}/${++this.#gestures}`;
    let used = false;
    return {
      send: (request) => ((used = true), this.send({ ...request, gesture, live: true })),
      end: () => used && ((used = false), this.send({ op: "settle" })),
    };
  }

  setLocal(values) {
    if (Object.entries(values).every(([name, value]) => this.local[name] === value)) return;
    Object.assign(this.local, values);
    this.refresh();
  }

  refresh() {
    this.#state = null;
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      if (this.state) for (const render of this.renderers) render(this.state);
    });
  }
}
