// What the page shows: the server's last frame, with the hand's unanswered edits played over it.
import { foreseen, traitsOf } from "#js/state/journal.js";
import { stillTrue } from "#js/state/stale.js";
import { placesOf } from "#js/state/table.js";
import { Work } from "#js/state/work.js";

const PREVIEW_PATIENCE = 1000; // ms that a link waits for answers which it can do without
const AWAY = "That needs the server, which is away. Try again when it is back.";
const IN_FLUX = "The points are about to change, so that edit was not made.";

/** @typedef {{frame: Py.Frame, request: LabRequest, entry: Entry, local: Partial<Local>}} Heard */

/** @type {WeakMap<Dataset, {key: unknown[], points: Points}>} */
const POINTS = new WeakMap();

/**
 * The rows on the canvas. It is the same object for as long as they are the same.
 * @param {Spec} spec
 * @param {Scene} scene
 * @param {Py.Markers} sent the score picture's places are the fit's
 * @returns {Points}
 */
function pointsOf(spec, scene, { size, places }) {
  const { data, projection, settings } = scene;
  const key = [projection, settings.fill_gaps, settings.model, size, places];
  const known = POINTS.get(data);
  if (known?.key.every((part, i) => part === key[i])) return known.points;
  const { labels, test, weights } = data;
  const points = { X: placesOf(spec, scene, places), labels, test, weights, size };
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
  /** What the lab first showed, and a reset opens again. */
  firstLink = "";
  /** @type {Local} */
  local = {
    tool: 1,
    snap: false,
    testing: false,
    hover: null,
    held: null,
    offline: false,
    edited: false,
    refusals: 0,
  };

  /** @param {Spec} spec */
  constructor(spec) {
    super();
    this.#spec = spec;
    this.work = new Work(spec, (name, detail) => this.emit(name, detail));
    this.on("travelled", () => this.refresh());
    this.on("reset", () => this.send({ op: "open", link: this.firstLink }));
  }

  /**
   * @param {string} name
   * @param {any} [detail]
   */
  emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /**
   * @template {string} Name
   * @param {Name} name
   * @param {(detail: Name extends keyof Heard ? Heard[Name] : any) => void} listener
   */
  on(name, listener) {
    this.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /** @param {Py.Frame} frame */
  receive(frame) {
    this.work.receive(frame);
    if (frame.error || frame.refused) this.local.refusals++;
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
    const { sections: sent, pending, forecast, shown } = this.work;
    if (!(sent.points && forecast && shown)) return null;
    const { timeline, knowsSteps } = forecast;
    // One that an earlier release stored waits until the server has rewritten it.
    const scene = timeline.scene.version === this.#spec.version ? timeline.scene : shown;
    const sections = this.local.offline ? stillTrue(this.#spec, sent, shown, scene) : sent;
    const sameKernel = scene.settings.kernel === shown.settings.kernel;
    const options = pending.filter((request) => request.op === "options");
    return {
      ...sections,
      ...this.local,
      scene,
      own: sameKernel ? sections.own : null,
      points: pointsOf(this.#spec, scene, sections.points),
      can: { undo: timeline.done.length > 0 || !knowsSteps, redo: timeline.undone.length > 0 },
      options: Object.assign({}, ...options.map((request) => request.values)),
      pending,
      confirmed: { scene: shown, points: pointsOf(this.#spec, shown, sent.points) },
    };
  }

  /**
   * Why a request cannot be taken now, if so. The browser does not guess what the server will do.
   * @param {LabRequest} request
   */
  #obstacle(request) {
    const { forecast } = this.work;
    if (!this.local.offline) return "index" in request && !forecast?.knowsRows ? IN_FLUX : "";
    if (request.op === "settle" || request.op === "resize") return "";
    // A view's scene is known, but not what it shows.
    return forecast && request.op !== "view" && foreseen(this.#spec, forecast, request) ? "" : AWAY;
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
    const obstacle = this.#obstacle(request);
    if (obstacle) {
      this.emit("notice", { text: obstacle, untilOnline: obstacle === AWAY });
      this.setLocal({ refusals: this.local.refusals + 1 });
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
      (this.local.offline || (performance.now() > deadline && this.work.forecast?.knowsSteps));
    while (!(this.idle || canDoWithout())) await new Promise((resolve) => setTimeout(resolve, 20));
    return this.state.scene;
  }

  /** @param {Partial<Local>} values */
  setLocal(values) {
    const names = /** @type {(keyof Local)[]} */ (Object.keys(values));
    if (names.every((name) => this.local[name] === values[name])) return;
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
