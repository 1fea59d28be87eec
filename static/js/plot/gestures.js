// Mouse, touch, pen and keys on the canvas. Bokeh's own tools lose quick clicks as double taps.
import { transformed } from "#js/plot/viewport.js";

const HOLD_DELAY = 400; // ms before a press starts to spray
const SPRAY_PAUSE = 55;
const SLOP = 4; // pixels that a click may wander

export const gaussian = () =>
  Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());

/** Calls `action` again and again once a press has lasted. Returns the function that stops it. */
export function whileHeld(action) {
  const tick = () => (action(), (timer = setTimeout(tick, SPRAY_PAUSE)));
  let timer = setTimeout(tick, HOLD_DELAY);
  return () => clearTimeout(timer);
}

export function attachGestures({ store }, canvas) {
  const { element, plot } = canvas;
  const pointers = new Map();
  /** The running gesture: optional move(pixel), release() and stop(). */
  let active = null;
  let edits = null;

  const add = (pixel, sign) =>
    edits.send({ op: "add", points: [[...canvas.placeAt(pixel), sign]] });
  const far = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) > SLOP;
  const inside = ([x, y]) => {
    const { left, right, top, bottom } = plot.frame;
    return [Math.min(Math.max(x, left), right), Math.min(Math.max(y, top), bottom)];
  };

  function spray(start, sign, touch) {
    let [at, placed] = [start, false];
    const place = () => placed || ((placed = true), add(start, sign));
    if (!touch) place(); // a finger may yet be the first of a pinch
    const stop = whileHeld(
      () => (place(), add(inside(at.map((value) => value + 16 * gaussian())), sign)),
    );
    return { move: (pixel) => (at = pixel), release: place, stop };
  }

  function drag(start, index, sign) {
    const { X } = store.state.points;
    const grip = plot.toPixel([X[2 * index], X[2 * index + 1]]).map((value, i) => value - start[i]);
    let moved = false;
    return {
      move(pixel) {
        if (!(moved ||= far(pixel, start))) return;
        store.setLocal({ held: index, hover: index });
        edits.send({
          op: "move",
          index,
          to: canvas.placeAt(inside(pixel.map((value, i) => value + grip[i]))),
        });
      },
      // A click that lands on a point is still a click.
      release: () => moved || (sign ? add(start, sign) : store.setLocal({ hover: index })),
      stop: () => store.setLocal({ held: null }),
    };
  }

  function moveHandle(name) {
    const option = `${store.state.view.slug}.${name}`;
    return (pixel) =>
      edits.send({ op: "options", values: { [option]: canvas.placeAt(inside(pixel)) } });
  }

  function erase(start, reach) {
    const move = (pixel) => {
      const index = canvas.pointAt(pixel, reach + 4);
      if (index != null) edits.send({ op: "erase", index });
    };
    move(start);
    return { move };
  }

  /** One pointer pans; two also zoom. */
  function pan(click) {
    const grip = () => {
      const [a, b = a] = pointers.values();
      return {
        centre: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2],
        span: Math.hypot(a[0] - b[0], a[1] - b[1]) || 1,
      };
    };
    const [first, box, [ux, uy]] = [grip(), canvas.box, canvas.perPixel];
    const anchor = plot.toData(first.centre);
    let moved = false;
    return {
      move() {
        const { centre, span } = grip();
        if (!(moved ||= far(centre, first.centre) || pointers.size > 1)) return;
        const factor = first.span / span;
        const shift = [
          (first.centre[0] - centre[0]) * ux * factor,
          (centre[1] - first.centre[1]) * uy * factor,
        ];
        edits.send({ op: "window", window: transformed(box, anchor, factor, shift) });
      },
      release: () => moved || click?.(first.centre),
    };
  }

  function begin(event, pixel) {
    const { tool, view } = store.state;
    const touch = event.pointerType === "touch";
    const reach = touch ? 10 : 0;
    const sign = typeof tool === "number" ? tool : null;
    if (pointers.size > 1 || event.button === 1 || !plot.frame.contains(...pixel)) return pan();
    if (event.button === 2) return sign ? spray(pixel, -sign, false) : {};
    if (tool === "erase" || event.button === 5) return erase(pixel, reach); // 5 is a pen's eraser
    const handles = view?.overlay.filter((mark) => mark.handle) ?? [];
    const handle = plot.nearest(
      pixel,
      handles.length,
      (i) => [handles[i].data.x[0], handles[i].data.y[0]],
      14 + reach,
    );
    if (handle != null) return { move: moveHandle(handles[handle].handle) };
    const index = canvas.pointAt(pixel, reach);
    if (index != null && tool === "flip") return (edits.send({ op: "flip", index }), {});
    if (index != null) return drag(pixel, index, sign);
    return sign
      ? spray(pixel, sign, touch)
      : pan(handles.length === 1 ? moveHandle(handles[0].handle) : null);
  }

  function finish() {
    active?.stop?.();
    edits?.end();
    active = edits = null;
  }

  element.addEventListener("pointerdown", (event) => {
    if (!store.state || !canvas.perPixel) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, plot.pixelOf(event));
    finish();
    edits = store.gesture();
    store.setLocal({ hover: null, edited: true });
    active = begin(event, plot.pixelOf(event));
  });
  element.addEventListener("pointermove", (event) => {
    if (!store.state) return;
    const pixel = plot.pixelOf(event);
    if (!pointers.has(event.pointerId)) return store.setLocal({ hover: canvas.pointAt(pixel) });
    pointers.set(event.pointerId, pixel);
    active?.move?.(pixel);
  });
  for (const name of ["pointerup", "pointercancel"]) {
    element.addEventListener(name, (event) => {
      if (name === "pointerup") active?.release?.();
      pointers.delete(event.pointerId);
      finish();
    });
  }
  element.addEventListener(
    "pointerleave",
    (event) => event.pointerType === "touch" || store.setLocal({ hover: null }),
  );
  element.addEventListener("contextmenu", (event) => event.preventDefault());

  // Wheel and keys have no release, so a pause ends their gesture.
  const looking = store.gesture();
  let pause = null;
  function look(about, factor, shift) {
    canvas.box = transformed(canvas.box, about, factor, shift);
    looking.send({ op: "window", window: canvas.box });
    clearTimeout(pause);
    pause = setTimeout(looking.end, 200);
  }

  const zoom = (event) => {
    event.preventDefault();
    const notches = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    if (store.state)
      look(
        plot.toData(plot.pixelOf(event)),
        Math.exp(Math.max(-300, Math.min(300, notches)) / 700),
      );
  };
  element.addEventListener("wheel", zoom, { passive: false });

  const KEYS = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, 1],
    ArrowDown: [0, -1],
    "+": 0.8,
    "=": 0.8,
    "-": 1.25,
  };
  element.addEventListener("keydown", (event) => {
    const effect = KEYS[event.key];
    if (!effect || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const [left, right, bottom, top] = canvas.box;
    const centre = [(left + right) / 2, (bottom + top) / 2];
    if (Array.isArray(effect))
      look(
        centre,
        1,
        effect.map((way, i) => way * canvas.gridSteps[i]),
      );
    else look(centre, effect);
  });
}
