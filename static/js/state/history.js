// Undo and redo, as pure functions. Scenes never change, so steps share what an edit left alone.

export const MAX_STEPS = 200;
export const MAX_BYTES = 32_000_000;
const MAX_VISITED = 8;
/** Looking around is no step, and undo restores these only if its step changed them. */
const OUTLOOK = ["window", "equal_axes", "view", "options"];
/** As in svm_core/scene/lifetimes.py, whose table the page knows as `spec.lives`. */
export const LIFE = { data: 1, step: 2, tab: 3 };

/** @type {(spec: Spec, name: string) => number} */
function lifeOf({ lives }, name) {
  const [owner, ...rest] = name.split(".");
  const rows = [name, `${owner}.*`, `*.${rest.join(".")}`];
  const row = rows.find((each) => Object.hasOwn(lives, each));
  return row ? lives[row] : LIFE.data;
}

/**
 * @param {Scene} scene
 * @returns {Timeline}
 */
export function begun(scene) {
  return { scene, done: [], undone: [], gesture: null, visited: [] };
}

/** @type {(a: unknown, b: unknown) => boolean} */
const alike = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** @type {(a: Scene, b: Scene) => boolean} */
const sameWork = (a, b) =>
  a.data === b.data &&
  /** @type {(keyof Scene)[]} */ (Object.keys(a)).every(
    (name) => name === "data" || OUTLOOK.includes(name) || alike(a[name], b[name]),
  );

/** @param {Scene[]} scenes */
function bytesOf(scenes) {
  const arrays = new Set(scenes.flatMap(({ data }) => Object.values(data)));
  return [...arrays].filter(ArrayBuffer.isView).reduce((sum, array) => sum + array.byteLength, 0);
}

/** @param {Step[]} steps */
const scenesOf = (steps) => steps.flatMap((step) => [step[0], step[1]]);

/** @param {Timeline} timeline */
export function bytesHeld({ scene, done, undone, visited }) {
  return bytesOf([scene, ...scenesOf([...done, ...undone]), ...visited.map((each) => each.scene)]);
}

/** @param {Step[]} steps */
function bounded(steps) {
  while (steps.length > MAX_STEPS || bytesOf(scenesOf(steps)) > MAX_BYTES) {
    // The scene from before a lesson stays for as long as the lesson lasts.
    const oldest = steps.every(([, after]) => after.lesson) ? 1 : 0;
    if (oldest >= steps.length - 1) break;
    steps.splice(oldest, 1);
  }
  return steps;
}

/**
 * Moved on to `scene`. Successive edits of one gesture make one step.
 * @param {Timeline} timeline
 * @param {Scene} scene
 * @param {{gesture?: Timeline["gesture"], ends?: number | null}} [edit]
 * @returns {Timeline}
 */
export function recorded(timeline, scene, { gesture = null, ends } = {}) {
  // An edit that only drops options is a step too, or a worksheet's answers could be lost.
  const drops = ends && !alike(timeline.scene.options, scene.options);
  if (sameWork(timeline.scene, scene) && !drops) return { ...timeline, scene };
  const last = timeline.done.at(-1);
  const done =
    last && gesture !== null && gesture === timeline.gesture
      ? timeline.done.with(-1, [last[0], scene, ends ?? 0])
      : bounded([...timeline.done, [timeline.scene, scene, ends ?? 0]]);
  return { ...timeline, scene, done, undone: [], gesture };
}

/**
 * The scene that a step leads back to. Of the outlook, it brings only what the step changed or ended.
 * @param {Spec} spec
 * @param {Scene} present
 * @param {Step} step
 * @returns {Scene}
 */
function arrival(spec, present, [target, origin, ends = 0]) {
  // A step to or from a scene of an earlier release is taken whole. The server rewrites that scene.
  const isOld = target.version !== spec.version || origin.version !== spec.version;
  /** @type {<T>(life: number, read: (scene: Scene) => T) => T} */
  const chosen = (life, read) => {
    const goesBack =
      life < LIFE.tab && (isOld || life <= ends || !alike(read(target), read(origin)));
    return read(goesBack ? target : present);
  };
  const options = Object.keys({ ...target.options, ...present.options })
    .map((name) => [name, chosen(lifeOf(spec, name), (scene) => scene.options[name])])
    .filter(([, value]) => value !== undefined);
  return {
    ...target,
    window: chosen(LIFE.data, (scene) => scene.window),
    equal_axes: chosen(LIFE.data, (scene) => scene.equal_axes),
    view: chosen(LIFE.step, (scene) => scene.view),
    options: {
      ...(target.version < spec.version && target.options),
      ...Object.fromEntries(options),
    },
  };
}

/**
 * @param {Spec} spec
 * @param {Timeline} timeline
 * @param {"done" | "undone"} source
 * @param {"done" | "undone"} sink
 * @returns {Timeline}
 */
function travelled(spec, timeline, source, sink) {
  const step = timeline[source].at(-1);
  if (!step) return timeline;
  const scene = arrival(spec, timeline.scene, step);
  return {
    ...timeline,
    scene,
    gesture: null,
    [source]: timeline[source].slice(0, -1),
    [sink]: [...timeline[sink], [timeline.scene, scene, step[2]]],
  };
}

/** @type {(spec: Spec, timeline: Timeline) => Timeline} */
function left(spec, timeline) {
  const { scene, done } = timeline;
  if (!scene.lesson) return timeline;
  const setAside = done.findLast(([before]) => !before.lesson)?.[0] ?? { ...scene, lesson: null };
  const returned = arrival(spec, scene, [setAside, scene, LIFE.step]);
  return recorded(timeline, returned, { ends: LIFE.step });
}

/**
 * From one entry of the browser's Back list to another, whose scene returns if it is known.
 * @type {(timeline: Timeline, from: string, to: string) => Timeline}
 */
function revisited(timeline, from, to) {
  const others = timeline.visited.filter(({ entry }) => entry !== from);
  const visited = [...others, { entry: from, scene: timeline.scene }].slice(-MAX_VISITED);
  const target = others.find(({ entry }) => entry === to);
  const moved = target ? recorded(timeline, target.scene, { ends: LIFE.step }) : timeline;
  return { ...moved, visited };
}

/**
 * Whether the browser answers it from its history. The server hears only of the result.
 * @param {LabRequest | undefined} request
 * @returns {request is Travel}
 */
export function isTravel(request) {
  return ["undo", "redo", "leave", "revisit"].includes(request?.op ?? "");
}

/** @type {(spec: Spec, timeline: Timeline, request: Travel) => Timeline} */
export function travel(spec, timeline, request) {
  if (request.op === "revisit") return revisited(timeline, request.from, request.to);
  if (request.op === "leave") return left(spec, timeline);
  return request.op === "undo"
    ? travelled(spec, timeline, "done", "undone")
    : travelled(spec, timeline, "undone", "done");
}
