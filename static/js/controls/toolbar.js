// The tools above the canvas. The armed one is store.local.tool: a class, a word or null.
import { classOrder, signOf } from "#js/controls/classes.js";
import { hasClasses } from "#js/controls/model.js";
import { fillChildren, h, parseNumber, setAttribute, setText, show, whenChanged } from "#js/dom.js";
import { addition, FIRST_TOOL, gaussian, restingTool, whileHeld } from "#js/plot/editing.js";
import { markerPath } from "#js/plot/markers.js";
import { reveal } from "#js/sidebar/point-form.js";

/** @import { Canvas } from "#js/plot/canvas.js" */

const SCATTER = 0.17; // of the canvas's shorter side
const FEW_CLASSES = 4; // more have no room for their names
const MARKER_RADIUS = 6.5;

/**
 * The classes that can be added. A model without classes has one kind of point.
 * @type {(spec: Spec, scene: Scene) => {label: number, name: string}[]}
 */
export function classTools(spec, scene) {
  const names = scene.data.class_names;
  if (!hasClasses(spec, scene)) return [{ label: FIRST_TOOL, name: "Point" }];
  return classOrder(names).map((label) => ({ label, name: names[label] }));
}

/**
 * Round the class's present centre, or else in its own part of the canvas.
 * @type {(canvas: Canvas, state: State, label: number) => number[]}
 */
function randomPlace(canvas, state, label) {
  const { X, labels } = state.points;
  const { frame } = canvas.plot;
  const members = [...labels.keys()].filter((row) => labels[row] === label);
  const mean = (/** @type {number} */ axis) =>
    members.reduce((sum, row) => sum + X[2 * row + axis], 0) / members.length;
  const turn = (2 * Math.PI * (label - 1)) / state.scene.data.class_names.length;
  const present = canvas.plot.toPixel([mean(0), mean(1)]);
  const centre = frame.contains(...present)
    ? present
    : [
        frame.left + frame.width * (0.5 + 0.2 * Math.cos(turn)),
        frame.top + frame.height * (0.5 + 0.25 * Math.sin(turn)),
      ];
  const spread = SCATTER * Math.min(frame.width, frame.height);
  const pixel = centre.map((/** @type {number} */ value) => value + spread * gaussian());
  return frame.contains(...pixel) ? canvas.placeAt(pixel) : randomPlace(canvas, state, label);
}

/** @type {(app: App, canvas: Canvas) => void} */
function attachClassButtons({ store, spec, part }, canvas) {
  function newButton() {
    const icon = h("svg", { viewBox: "0 0 22 22", "aria-hidden": true }, h("path"));
    const button = h("button", { class: "class" }, icon, h("span"), h("small"));
    const arm = () => store.setLocal({ tool: Number(button.dataset.tool) });
    button.addEventListener("click", arm);
    button.addEventListener("contextmenu", (/** @type {Event} */ event) => event.preventDefault());
    button.addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => {
      if (event.button) return;
      arm();
      button.setPointerCapture(event.pointerId);
      const [edits, label] = [store.gesture(), Number(button.dataset.tool)];
      const stop = whileHeld(() =>
        edits.send(addition(store, randomPlace(canvas, store.state, label), label)),
      );
      const release = () => {
        stop();
        edits.end();
      };
      button.addEventListener("lostpointercapture", release, { once: true });
    });
    return button;
  }

  const showButtons = whenChanged(
    (/** @type {string[]} */ names, /** @type {boolean} */ classifies) => {
      const tools = classTools(spec, store.state.scene);
      fillChildren(part("classes"), tools, newButton, (button, { label, name }) => {
        const { color, tint, marker, scale } = spec.classes[label];
        button.dataset.tool = label;
        button.title = `${name}. Click the canvas to place one, or hold this button for many.`;
        button.style.cssText = `--class: ${color}; --tint: ${tint}`;
        setAttribute(button, "aria-label", name);
        setAttribute(
          button.querySelector("path"),
          "d",
          markerPath(marker, 11, 11, MARKER_RADIUS * scale),
        );
        setText(button.children[1], name);
        setText(button.children[2], tools.length > 1 ? signOf(names, label) : "");
      });
      const amount = tools.length > FEW_CLASSES ? "many" : tools.length > 2 ? "few" : "usual";
      setAttribute(part("classes"), "data-amount", amount);
      for (const id of ["flip", "class-count"]) show(part(id), classifies);
      setText(part("class-count-text"), `${names.length} classes`);
      setAttribute(part("remove-class"), "aria-disabled", names.length <= 2);
      setAttribute(part("add-class"), "aria-disabled", names.length >= spec.classes.length);
      const { tool } = store.local;
      const isGone =
        typeof tool === "number"
          ? !tools.some(({ label }) => label === tool)
          : part("flip").hidden && tool === "flip";
      if (isGone) store.setLocal({ tool: restingTool(store.state.scene) });
    },
  );

  /** A class that was asked for, and is armed once the server has added it. @type {number | null} */
  let awaited = null;
  /** @param {number} more */
  function changeCount(more) {
    const { pending, scene } = store.state;
    const asked = pending.findLast((request) => request.op === "classes")?.count;
    const count = (asked ?? scene.data.class_names.length) + more;
    if (count < 2 || count > spec.classes.length) return;
    awaited = store.send({ op: "classes", count }) && more > 0 ? count - 1 : null;
  }
  part("add-class").addEventListener("click", () => changeCount(1));
  part("remove-class").addEventListener("click", () => changeCount(-1));

  store.renderers.push(({ scene, testing }) => {
    showButtons(scene.data.class_names, hasClasses(spec, scene));
    part("classes").toggleAttribute("data-hollow", Boolean(testing));
    if (awaited !== null && awaited < scene.data.class_names.length) {
      store.setLocal({ tool: awaited });
      awaited = null;
    }
  });
}

/** @param {App} app */
function attachTypedPoint({ store, spec, part }) {
  let armedClass = FIRST_TOOL;

  /** @param {number} label */
  function add(label) {
    if (!part("typed").reportValidity()) return;
    const place = ["typed-x", "typed-y"].map((id) => parseNumber(part(id).value));
    if (store.send(addition(store, place, label))) reveal(store, place);
  }

  // Left to the browser, Enter would press the first button, whichever class is armed.
  part("typed").addEventListener("keydown", (/** @type {any} */ event) => {
    if (event.key !== "Enter" || !event.target.matches("input")) return;
    event.preventDefault();
    add(armedClass);
  });
  const onclick = (/** @type {any} */ event) => add(Number(event.currentTarget.value));
  const newButton = () => h("button", { type: "button", onclick });
  const showButtons = whenChanged(() => {
    const tools = classTools(spec, store.state.scene);
    if (!tools.some(({ label }) => label === armedClass)) armedClass = FIRST_TOOL;
    fillChildren(part("typed-classes"), tools, newButton, (button, { label, name }) => {
      button.value = label;
      button.classList.toggle("primary", label === armedClass);
      setText(button, `Add ${name}`);
    });
  });
  store.renderers.push(({ scene, tool }) => {
    if (typeof tool === "number") armedClass = tool;
    showButtons(scene.data.class_names, scene.settings.model, armedClass);
  });
}

/** @type {(app: App, canvas: Canvas) => void} */
export function attachToolbar(app, canvas) {
  const { store, part, root } = app;
  /** @returns {any[]} */
  const buttons = () => [...root.querySelectorAll("[data-tool]")];
  for (const button of buttons()) {
    button.addEventListener("click", () => store.setLocal({ tool: button.dataset.tool }));
  }
  part("snap").addEventListener("click", () => store.setLocal({ snap: !store.local.snap }));
  attachClassButtons(app, canvas);
  let isFirst = true;
  const armFor = whenChanged(() => {
    const resumes = isFirst && store.local.edited; // a reload keeps the armed tool
    if (!resumes) store.setLocal({ tool: restingTool(store.state.scene) });
    isFirst = false;
  });
  store.renderers.push(({ scene }) => armFor(scene.source?.digest));
  attachTypedPoint(app);

  const showArmed = whenChanged((/** @type {unknown} */ tool) => {
    for (const button of buttons())
      setAttribute(button, "aria-pressed", button.dataset.tool === String(tool));
  });
  store.renderers.push(({ tool, snap, scene, hover, can }) => {
    showArmed(tool, scene.data.class_names, scene.settings.model);
    setAttribute(part("snap"), "aria-pressed", snap);
    setAttribute(canvas.element, "data-cursor", hover != null ? "point" : (tool ?? "pan"));
    setAttribute(part("undo"), "aria-disabled", !can.undo);
    setAttribute(part("redo"), "aria-disabled", !can.redo);
  });
}
