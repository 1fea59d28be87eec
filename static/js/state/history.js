// Undo and redo, as pure functions. Scenes never change, so steps share what an edit left alone.

export const MAX_STEPS = 200;
export const MAX_BYTES = 16_000_000;
const MAX_VISITED = 8;
/** Looking around is no step, and undo restores these only if its step changed them. */
const OUTLOOK = ["window", "equal_axes", "view", "options"];

/**
 * @param {Scene} scene
 * @returns {Timeline}
 */
export function begun(scene) {
  return { scene, done: [], undone: [], gesture: null, visited: [] };
}

/** @type {(a: any, b: any) => boolean} */
const alike = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** @type {(a: Scene, b: Scene) => boolean} */
const sameWork = (a, b) =>
  a.data === b.data &&
  Object.keys(a).every(
    (name) => name === "data" || OUTLOOK.includes(name) || alike(a[name], b[name]),
  );

/** @param {Scene[]} scenes */
function bytesOf(scenes) {
  const arrays = new Set(
    scenes.flatMap(({ data }) => [data.X, data.labels, data.weights, data.test]),
  );
  return [...arrays].reduce((sum, array) => sum + array.byteLength, 0);
}

/** @param {Timeline} timeline */
export function bytesHeld({ scene, done, undone, visited }) {
  return bytesOf([scene, ...done.flat(), ...undone.flat(), ...visited.map((visit) => visit.scene)]);
}

/** @param {Step[]} steps */
function bounded(steps) {
  while (steps.length > MAX_STEPS || bytesOf(steps.flat()) > MAX_BYTES) {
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
 * @param {string | null} [gesture]
 * @returns {Timeline}
 */
export function recorded(timeline, scene, gesture = null) {
  if (sameWork(timeline.scene, scene)) return { ...timeline, scene };
  const last = timeline.done.at(-1);
  const done =
    last && gesture !== null && gesture === timeline.gesture
      ? timeline.done.with(-1, [last[0], scene])
      : bounded([...timeline.done, [timeline.scene, scene]]);
  return { ...timeline, scene, done, undone: [], gesture };
}

/**
 * Presenting, and the choice of controls, belong to the page and do not go back in time.
 * @param {Scene} present
 * @param {Scene} scene
 * @returns {Scene}
 */
function onPageOf(present, scene) {
  const options = [
    ...Object.entries(scene.options).filter(([name]) => !name.startsWith("page.")),
    ...Object.entries(present.options).filter(([name]) => name.startsWith("page.")),
  ];
  return { ...scene, options: Object.fromEntries(options) };
}

/**
 * @param {Timeline} timeline
 * @param {"done" | "undone"} source
 * @param {"done" | "undone"} sink
 * @returns {Timeline}
 */
function travelled(timeline, source, sink) {
  const step = timeline[source].at(-1);
  if (!step) return timeline;
  const [target, origin] = step;
  const scene = { ...target };
  for (const name of OUTLOOK) {
    if (alike(target[name], origin[name])) scene[name] = timeline.scene[name];
  }
  return {
    ...timeline,
    scene: onPageOf(timeline.scene, scene),
    gesture: null,
    [source]: timeline[source].slice(0, -1),
    [sink]: [...timeline[sink], [origin, target]],
  };
}

/**
 * The requests that the browser answers from its history. The server hears only of the result.
 * @type {Record<string, (timeline: Timeline, request: LabRequest) => Timeline>}
 */
export const TRAVELS = {
  undo: (timeline) => travelled(timeline, "done", "undone"),
  redo: (timeline) => travelled(timeline, "undone", "done"),

  leave(timeline) {
    if (!timeline.scene.lesson) return timeline;
    const setAside = timeline.done.findLast(([before]) => !before.lesson)?.[0];
    const scene = setAside ?? { ...timeline.scene, lesson: null };
    return recorded(timeline, onPageOf(timeline.scene, scene));
  },

  /** From one entry of the browser's Back list to another, whose scene returns if it is known. */
  revisit(timeline, { from, to }) {
    const others = timeline.visited.filter(({ entry }) => entry !== from);
    const visited = [...others, { entry: from, scene: timeline.scene }].slice(-MAX_VISITED);
    const target = others.find(({ entry }) => entry === to);
    return { ...(target ? recorded(timeline, target.scene) : timeline), visited };
  },
};
