// What the page shows: the server's last frame, with the hand's unanswered edits played over it.
import { TRAVELS } from "#js/state/history.js";
import { traitsOf } from "#js/state/journal.js";
import { PREVIEWS } from "#js/state/previews.js";
import { Work } from "#js/state/work.js";

const PREVIEW_PATIENCE = 1000; // ms that a link waits for answers which it can do without

/** @type {WeakMap<Dataset, {key: unknown[], points: Points}>} */
const POINTS = new WeakMap();

/**
 * The rows on the canvas. It is the same object for as long as they are the same.
 * @param {Scene} scene
 * @param {{size: number, places?: Numbers | null}} sent the score picture's places are the fit's
 * @returns {Points}
 */
function pointsOf({ data, projection: { across, up } }, { size, places }) {
  const key = [across, up, size, places];
  const known = POINTS.get(data);
  if (known?.key.every((part, i) => part === key[i])) return known.points;
  const { labels, test, weights, column_names } = data;
  const width = column_names.length;
  let X = places ?? data.X;
  if (!places && (width > 2 || across > 0)) {
    X = new Float64Array(2 * labels.length);
    for (let row = 0; row < labels.length; row++) {
      X[2 * row] = data.X[row * width + across];
      X[2 * row + 1] = data.X[row * width + up];
    }
  }
  const points = { X, labels, test, weights, size };
  POINTS.set(data, { key, points });
  return points;
}

export class Store extends EventTarget {
  #spec;
  /** @type {State | null} */
  #state = null;
  #scheduled = false;
  #gestures = 0;
  /** @type {((state: State) => void)[]} Each is called once a display frame, if anything changed. */
  renderers = [];
  /** @type {Record<string, any>} What only this browser needs to know. */
  local = {
    tool: 1,
    snap: false,
    hover: null,
    held: null,
    offline: false,
    edited: false,
    refusals: 0,
  };

  /** @param {any} spec */
  constructor(spec) {
    super();
    this.#spec = spec;
    this.work = new Work(spec, (name, detail) => this.emit(name, detail));
    this.on("travelled", () => this.refresh());
  }

  /**
   * @param {string} name
   * @param {any} [detail]
   */
  emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /**
   * @param {string} name
   * @param {(detail: any) => void} listener
   */
  on(name, listener) {
    this.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /** @param {Record<string, any>} frame */
  receive(frame) {
    this.work.receive(frame);
    // A refused value changes no section, yet its control must be drawn again to drop it.
    if (frame.error) this.local.refusals++;
    if (frame.steps) this.local.offline = false;
    this.refresh();
    this.emit("frame", frame);
  }

  /** @returns {State} null until the first frame, before which no renderer is called */
  get state() {
    this.#state ??= this.#compose();
    return /** @type {State} */ (this.#state);
  }

  /** @returns {State | null} */
  #compose() {
    const { sections, pending, ahead, shown } = this.work;
    if (!(sections.points && ahead && shown)) return null;
    const options = pending.filter((request) => request.op === "options");
    return {
      ...sections,
      ...this.local,
      scene: ahead.scene,
      points: pointsOf(ahead.scene, sections.points),
      can: { undo: ahead.done.length > 0, redo: ahead.undone.length > 0 },
      options: Object.assign({}, ...options.map((request) => request.values)),
      pending,
      confirmed: { ...sections, scene: shown, points: pointsOf(shown, sections.points) },
    };
  }

  /** @param {LabRequest} request */
  #worksOffline({ op }) {
    const known = op in TRAVELS || op in PREVIEWS || op === "settle" || op === "resize";
    return known && op !== "view";
  }

  /**
   * @param {LabRequest} request
   * @returns {boolean} whether it was taken
   */
  send(request) {
    if (request.op === "export" && request.kind === "scene") {
      this.emit("save-scene");
      return true;
    }
    if (this.local.offline && !this.#worksOffline(request)) {
      const text = "That needs the server, which is away. Try again when it is back.";
      this.emit("notice", { text, untilOnline: true });
      return false;
    }
    this.enter(request);
    return true;
  }

  /**
   * Into the journal, even if it must wait there for a server.
   * @param {LabRequest} request
   */
  enter(request) {
    // A listener may put a request of its own ahead of this one.
    this.emit("request", request);
    const entry = { number: 0, request };
    this.work.add(entry);
    this.emit("entry", entry);
    this.refresh();
  }

  /** A drag, a spray or a slider's run: one step to undo. */
  gesture() {
    let gesture = "";
    return {
      send: (/** @type {LabRequest} */ request) => {
        gesture ||= `${Math.round(performance.timeOrigin) % 1e9}.${++this.#gestures}`;
        this.send({ ...request, gesture, live: true });
      },
      end: () => {
        if (gesture) this.send({ op: "settle" });
        gesture = "";
      },
    };
  }

  /** Whether the server has answered all that could change the scene. */
  get idle() {
    const quiet = (/** @type {LabRequest} */ request) => traitsOf(this.#spec, request).quiet;
    return this.state?.pending.every(quiet) ?? false;
  }

  /** The scene to save or share: with the server's answers, if they can be had. */
  async latestScene() {
    const deadline = performance.now() + PREVIEW_PATIENCE;
    const canDoWithout = () =>
      this.state &&
      (this.local.offline ||
        (performance.now() > deadline &&
          this.work.journal.every(({ request }) => this.#worksOffline(request))));
    while (!(this.idle || canDoWithout())) await new Promise((resolve) => setTimeout(resolve, 20));
    return this.state.scene;
  }

  /** @param {Record<string, any>} values */
  setLocal(values) {
    if (Object.entries(values).every(([name, value]) => this.local[name] === value)) return;
    Object.assign(this.local, values);
    this.emit("local", values);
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
