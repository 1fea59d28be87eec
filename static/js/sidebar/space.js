// The Lift view's picture, which turns under the hand without asking the server.
import { h, setAttribute } from "#js/dom.js";
import { drawnChart } from "#js/sidebar/drawn-chart.js";
import { Camera, edgeOn } from "#js/sidebar/space-geometry.js";
import { solidOf, spaceMarks } from "#js/sidebar/space-marks.js";

/** @import {Pose} from "#js/sidebar/space-geometry.js" */

const TILTED = { yaw: 0.5, pitch: 0.3 };
const ABOVE = { yaw: 0, pitch: Math.PI / 2 };
const [TURN_PER_PIXEL, KEY_PIXELS] = [0.01, 12];
const [TURN_TIME, RISE_TIME] = [450, 900]; // ms
const [SHAPE, MAX_HEIGHT, BORDER] = [0.95, 520, 20]; // height over width; pixels
/** @type {Record<string, number[]>} */
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {BlockKind<Py.Space>} */
export function space(app, first, owner) {
  let solid = solidOf(first);
  /** @type {string | null} */
  let height = null;
  const view = { ...TILTED, rise: 1 };
  /** What is on its way to a value, by its name in `view`. */
  const journeys = new Map();
  let frame = 0;

  const picture = drawnChart(app, owner, (width, emphasis) => {
    const size = [width, Math.min(MAX_HEIGHT, Math.round(SHAPE * width))];
    const camera = new Camera(
      view,
      solid.block.proportions,
      size,
      BORDER * emphasis.text,
      view.rise,
    );
    return {
      title: solid.block.title,
      height: size[1],
      marks: spaceMarks(solid, camera, app.spec),
    };
  });
  const hint = "Drag, or press the arrow keys, to turn it.";
  const stage = h("div", { class: "turntable", role: "application", tabindex: 0 });
  picture.area.replaceWith(stage);
  stage.append(picture.area);

  function paintSoon() {
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      for (const [name, { from, to, start, duration }] of journeys) {
        const share = Math.min(1, (performance.now() - start) / duration);
        Object.assign(view, { [name]: from + (to - from) * share * share * (3 - 2 * share) });
        if (share === 1) journeys.delete(name);
      }
      picture.redraw();
      if (journeys.size) paintSoon();
    });
  }

  /** @type {(goal: Partial<typeof view>, time: number) => void} */
  function travel(goal, time) {
    const duration = matchMedia("(prefers-reduced-motion: reduce)").matches
      ? Number.MIN_VALUE
      : time;
    for (const [name, to] of Object.entries(goal)) {
      const from = view[/** @type {keyof typeof view} */ (name)];
      journeys.set(name, { from, to, start: performance.now() - 1, duration });
    }
    paintSoon();
  }

  /** @type {(across: number, down: number) => void} */
  function turn(across, down) {
    journeys.delete("yaw");
    journeys.delete("pitch");
    const yaw = view.yaw - TURN_PER_PIXEL * across;
    view.yaw = Math.atan2(Math.sin(yaw), Math.cos(yaw));
    view.pitch = Math.min(ABOVE.pitch, Math.max(0, view.pitch + TURN_PER_PIXEL * down));
    paintSoon();
  }

  /** @type {PointerEvent | null} */
  let grip = null;
  stage.addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => {
    if (event.button || grip) return;
    stage.setPointerCapture(event.pointerId);
    grip = event;
  });
  stage.addEventListener("pointermove", (/** @type {PointerEvent} */ event) => {
    if (grip?.pointerId !== event.pointerId) return;
    turn(event.clientX - grip.clientX, event.clientY - grip.clientY);
    grip = event;
  });
  for (const end of ["pointerup", "pointercancel"]) {
    stage.addEventListener(end, () => {
      grip = null;
    });
  }
  stage.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    const way = WAYS[event.key];
    if (!way) return;
    event.preventDefault();
    turn(KEY_PIXELS * way[0], KEY_PIXELS * way[1]);
  });

  /** @type {(text: string, pose: () => Pose) => HTMLElement} */
  const button = (text, pose) => h("button", { onclick: () => travel(pose(), TURN_TIME) }, text);
  const poses = h(
    "div",
    { class: "buttons", role: "group", "aria-label": "Look at it" },
    button("Tilted", () => TILTED),
    button("Edge-on", () => edgeOn(solid.plane, solid.block.proportions, view)),
    button("From above", () => ABOVE),
  );

  return {
    element: h("div", { class: "blocks" }, picture.element, poses),
    update(block) {
      if (block !== solid.block) solid = solidOf(block);
      setAttribute(stage, "aria-label", `${block.description} ${hint}`);
      setAttribute(stage, "title", hint);
      if (block.axes[2] && block.axes[2] !== height) {
        view.rise = 0;
        travel({ rise: 1 }, RISE_TIME);
      }
      height = block.axes[2];
      paintSoon();
    },
    point: picture.point,
    dispose() {
      cancelAnimationFrame(frame);
      picture.dispose();
    },
  };
}
