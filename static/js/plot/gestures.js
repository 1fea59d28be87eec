// Mouse, touch and pen on the canvas. Bokeh's own tools lose quick clicks as double taps.
import {
  addition,
  anchorAt,
  distanceToSegment,
  gaussian,
  handlesOf,
  isDrawn,
  placeOf,
  weighing,
  whileHeld,
} from "#js/plot/editing.js";
import { transformed } from "#js/plot/viewport.js";

/** @import { Canvas } from "#js/plot/canvas.js" */
/**
 * What a press does until it ends. `release` is not called if a second finger takes over.
 * @typedef {{move?: (pixel: number[]) => void, release?: () => void, stop?: () => void}} Gesture
 */

// In pixels.
const MOUSE = { slop: 4, reach: 0 }; // how far a click may wander, and may miss
const FINGER = { slop: 9, reach: 10 };
const [SPRAY_RADIUS, ERASER_REACH, HANDLE_REACH, DOUBLING] = [16, 4, 14, 40];
const [MIDDLE_BUTTON, RIGHT_BUTTON, PEN_ERASER] = [1, 2, 5];

/** @type {(app: App, canvas: Canvas) => void} */
export function attachGestures({ store, root }, canvas) {
  const { element, plot } = canvas;
  const edits = store.gesture();
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  /** @type {Gesture} */
  let active = {};
  let hand = MOUSE;

  /** @type {(a: number[], b: number[]) => boolean} */
  const far = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) > hand.slop;
  /** @param {number[]} pixel */
  function placeInside([x, y]) {
    const { left, right, top, bottom } = plot.frame;
    return canvas.placeAt([Math.min(Math.max(x, left), right), Math.min(Math.max(y, top), bottom)]);
  }
  /** @type {(pixel: number[], label: number) => void} */
  const add = (pixel, label) => edits.send(addition(store, placeInside(pixel), label));
  /** @type {(pixel: number[], label: number) => void} */
  const addNear = (pixel, label) =>
    add(
      pixel.map((value) => value + SPRAY_RADIUS * gaussian()),
      label,
    );

  /** @type {(start: number[], label: number) => Gesture} */
  function spray(start, label) {
    let [at, placed] = [start, false];
    function placeFirst() {
      if (!placed) add(start, label);
      placed = true;
    }
    if (hand === MOUSE) placeFirst(); // a finger may yet be the first of a pinch
    const stop = whileHeld(() => {
      placeFirst();
      addNear(at, label);
    });
    const move = (/** @type {number[]} */ pixel) => {
      at = pixel;
    };
    return { move, release: placeFirst, stop };
  }

  /**
   * With a class armed, a click that lands on a point is still a click.
   * @type {(start: number[], index: number, label: number | null) => Gesture}
   */
  function drag(start, index, label) {
    const [x, y] = plot.toPixel(placeOf(store.state.points, index));
    let moved = false;
    return {
      move(pixel) {
        moved ||= far(pixel, start);
        if (!moved) return;
        store.setLocal({ held: index, hover: index });
        const to = placeInside([x + pixel[0] - start[0], y + pixel[1] - start[1]]);
        edits.send({ op: "move", index, to });
      },
      release() {
        if (moved) return;
        if (label === null) store.setLocal({ hover: index });
        else add(start, label);
      },
      stop: () => store.setLocal({ held: null }),
    };
  }

  /** @type {(option: string) => (pixel: number[]) => void} */
  const moveHandle = (option) => (pixel) =>
    edits.send({ op: "options", values: { [option]: placeInside(pixel) } });

  /** @param {number[]} pixel */
  function handleUnder(pixel) {
    const handles = handlesOf(store.state);
    const placeOfHandle = (/** @type {number} */ i) => handles[i].place;
    return handles[
      plot.nearest(pixel, handles.length, placeOfHandle, HANDLE_REACH + hand.reach) ?? -1
    ];
  }

  /** A click takes the nearest point, and a stroke all on its path. @type {(start: number[]) => Gesture} */
  function erase(start) {
    const reach = ERASER_REACH + hand.reach;
    // In the score picture only the server knows where the other points are after an erasure.
    const isScore = store.state.scene.projection.picture === "score";
    let [last, clicked, moved] = [start, false, false];
    function click() {
      const index = clicked || (isScore && !store.idle) ? null : canvas.pointAt(start, reach);
      clicked = true;
      if (index != null) edits.send({ op: "erase", index });
    }
    if (hand === MOUSE) click();
    return {
      move(pixel) {
        moved ||= far(pixel, start);
        if (!moved || (isScore && !store.idle)) return;
        const { state } = store;
        const isOnPath = (/** @type {number} */ row) => {
          const at = plot.toPixel(placeOf(state.points, row));
          const isNear = distanceToSegment(at, last, pixel) <= state.points.size / 2 + reach;
          return isNear && plot.frame.contains(...at) && isDrawn(state, row);
        };
        const rows = [...state.points.labels.keys()].filter(isOnPath);
        for (const index of rows.reverse()) edits.send({ op: "erase", index });
        [last, clicked] = [pixel, true];
      },
      release: click,
    };
  }

  /** @type {(start: number[], index: number, clickFactor: number) => Gesture} */
  function weigh(start, index, clickFactor) {
    const weight = store.state.points.weights[index];
    let moved = false;
    store.setLocal({ hover: index });
    return {
      move(pixel) {
        moved ||= far(pixel, start);
        if (moved) edits.send(weighing(index, weight, 2 ** ((start[1] - pixel[1]) / DOUBLING)));
      },
      release: () => moved || edits.send(weighing(index, weight, clickFactor)),
    };
  }

  /** One pointer pans; two also zoom. @type {(click?: (pixel: number[]) => void) => Gesture} */
  function pan(click) {
    function grip() {
      const [a, b = a] = pointers.values();
      const centre = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
      return { centre, span: Math.hypot(a[0] - b[0], a[1] - b[1]) || 1 };
    }
    const [first, box, [unitX, unitY]] = [grip(), canvas.box, canvas.perPixel];
    const about = plot.toData(first.centre);
    let moved = false;
    return {
      move() {
        const { centre, span } = grip();
        moved ||= far(centre, first.centre) || pointers.size > 1;
        if (!moved) return;
        const factor = first.span / span;
        const across = (first.centre[0] - centre[0]) * unitX * factor;
        const up = (centre[1] - first.centre[1]) * unitY * factor;
        edits.send({ op: "window", window: transformed(box, about, factor, [across, up]) });
      },
      release: () => moved || click?.(first.centre),
    };
  }

  /** @type {(event: PointerEvent, pixel: number[]) => Gesture} */
  function begin({ button, shiftKey }, pixel) {
    const { state } = store;
    const { tool, scene } = state;
    const label = typeof tool === "number" ? tool : null;
    if (pointers.size > 1 || button === MIDDLE_BUTTON || !plot.frame.contains(...pixel))
      return pan();
    const index = canvas.pointAt(pixel, hand.reach);
    // A view may take over the clicks, as the worksheet does to mark points.
    if (state.picker) return pan(() => index != null && state.picker?.(index));
    if (tool === "weigh" && index != null)
      return weigh(pixel, index, button === RIGHT_BUTTON || shiftKey ? 0.5 : 2);
    if (button === RIGHT_BUTTON)
      return label === null ? {} : spray(pixel, (label + 1) % scene.data.class_names.length);
    if (tool === "erase" || button === PEN_ERASER) return erase(pixel);

    const [handles, handle] = [handlesOf(state), handleUnder(pixel)];
    if (handle) return { move: moveHandle(handle.option) };
    if (index != null && tool === "flip")
      return { release: () => edits.send({ op: "flip", index }) };
    if (index != null && tool === "anchor") return { release: () => anchorAt(store, index) };
    // No point can be placed in the score picture. The server says why, once.
    if (scene.projection.picture === "score")
      return pan(() =>
        index == null && label !== null ? add(pixel, label) : store.setLocal({ hover: index }),
      );
    if (index != null) return drag(pixel, index, label);
    if (label !== null) return spray(pixel, label);
    return pan(handles.length === 1 ? moveHandle(handles[0].option) : undefined);
  }

  function finish() {
    active.stop?.();
    active = {};
    edits.end();
  }

  element.addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => {
    if (!store.state || !canvas.perPixel?.length) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, plot.pixelOf(event));
    finish();
    hand = event.pointerType === "touch" ? FINGER : MOUSE;
    store.setLocal({ hover: null, picked: null });
    active = begin(event, plot.pixelOf(event));
  });
  element.addEventListener("pointermove", (/** @type {PointerEvent} */ event) => {
    if (!store.state) return;
    const pixel = plot.pixelOf(event);
    if (pointers.has(event.pointerId)) {
      pointers.set(event.pointerId, pixel);
      active.move?.(pixel);
    } else if (store.local.picked == null) store.setLocal({ hover: canvas.pointAt(pixel) });
  });
  for (const name of ["pointerup", "pointercancel"]) {
    element.addEventListener(name, (/** @type {PointerEvent} */ event) => {
      if (name === "pointerup") active.release?.();
      pointers.delete(event.pointerId);
      finish();
    });
  }
  element.addEventListener("pointerleave", (/** @type {PointerEvent} */ event) => {
    if (event.pointerType !== "touch" && store.local.picked == null)
      store.setLocal({ hover: null });
  });
  // In another page, a swipe scrolls that page, unless it is a pinch or begins on a point or handle.
  element.addEventListener(
    "touchstart",
    (/** @type {TouchEvent} */ event) => {
      if (!store.state || !root.hasAttribute("data-guest")) return;
      const pixel = plot.pixelOf(event.touches[0]);
      const holds = canvas.pointAt(pixel, FINGER.reach) != null || handleUnder(pixel);
      if (holds || event.touches.length > 1) event.preventDefault();
    },
    { passive: false },
  );
  element.addEventListener("contextmenu", (/** @type {Event} */ event) => event.preventDefault());
}
