// The tools above the canvas, their keys, and the read-out below it.
import { h, parseNumber, setAttribute, setText, show } from "#js/dom.js";
import { gaussian, whileHeld } from "#js/plot/gestures.js";

const HINT = matchMedia("(pointer: coarse), (width < 700px)").matches
  ? "Tap to add a point; drag to move."
  : "Click to add a point. Drag one to move it. Right-click for the other class.";

export function attachToolbar({ store, part, root, keys }, canvas) {
  const tools = [...root.querySelectorAll("[data-tool]")].map((button) => ({
    button,
    tool: Number(button.dataset.tool) || button.dataset.tool,
  }));

  /** Round the class's present centre, or in its own half of the canvas. */
  function randomPlace(sign) {
    const { X, labels: y } = store.state.points;
    const { left, right, top, bottom, width, height } = canvas.plot.frame;
    const members = [...y.keys()].filter((i) => y[i] > 0 === sign > 0);
    const mean = (axis) => members.reduce((sum, i) => sum + X[2 * i + axis], 0) / members.length;
    let centre = canvas.plot.toPixel([mean(0), mean(1)]);
    if (!canvas.plot.frame.contains(...centre))
      centre = [left + width * (0.5 + 0.18 * sign), top + height / 2];
    const [x, z] = centre.map((value) => value + 0.17 * Math.min(width, height) * gaussian());
    return left < x && x < right && top < z && z < bottom
      ? canvas.placeAt([x, z])
      : randomPlace(sign);
  }

  for (const { button, tool } of tools) {
    button.addEventListener("click", () => store.setLocal({ tool }));
    if (typeof tool !== "number") continue;
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    button.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      store.setLocal({ tool });
      button.setPointerCapture(event.pointerId);
      const edits = store.gesture();
      const stop = whileHeld(() =>
        edits.send({ op: "add", points: [[...randomPlace(tool), tool]] }),
      );
      button.addEventListener("lostpointercapture", () => (stop(), edits.end()), { once: true });
    });
  }
  for (const button of root.querySelectorAll("[data-request]")) {
    button.addEventListener("click", () => store.send(JSON.parse(button.dataset.request)));
  }
  part("snap").addEventListener("click", () => store.setLocal({ snap: !store.local.snap }));
  part("typed").addEventListener("submit", (event) => {
    event.preventDefault();
    const place = [part("typed-x"), part("typed-y")].map((input) => parseNumber(input.value));
    const bad = place.find((value) => typeof value !== "number");
    if (bad != null)
      return store.emit("notice", {
        text: `A coordinate must be a number, not “${bad}”.`,
        error: true,
      });
    store.send({ op: "add", points: [[...place, Number(event.submitter.value)]] });
    if (!canvas.plot.frame.contains(...canvas.plot.toPixel(place))) store.send({ op: "frame" });
  });

  const menus = [...root.querySelectorAll("details.menu")];
  root.addEventListener("click", (event) => {
    const { target } = event;
    const open = menus.filter((menu) => menu.open);
    for (const menu of open)
      menu.open = menu.contains(target) && !target.closest(".items > button");
    const blank =
      target.isConnected &&
      !target.closest("button, input, select, label, details, .slider, .plot, .chart, tr");
    if (blank && !open.length) store.setLocal({ tool: null });
  });
  keys.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (key === "escape") {
      const open = menus.find((menu) => menu.open);
      if (open) ((open.open = false), open.firstElementChild.focus());
      else store.setLocal({ tool: null });
    } else if (
      (event.ctrlKey || event.metaKey) &&
      "zy".includes(key) &&
      !event.composedPath()[0].dataset?.typing
    ) {
      event.preventDefault();
      if (store.local.held == null)
        store.send({ op: key === "y" || event.shiftKey ? "redo" : "undo" });
    }
  });

  store.renderers.push(({ tool, snap, scene, hover, can }) => {
    for (const entry of tools) setAttribute(entry.button, "aria-pressed", entry.tool === tool);
    for (const label of root.querySelectorAll("[data-class]"))
      setText(label, scene.data.class_names[label.dataset.class]);
    setAttribute(part("snap"), "aria-pressed", snap);
    setAttribute(canvas.element, "data-cursor", hover != null ? "point" : (tool ?? "pan"));
    for (const name of ["undo", "redo"])
      setAttribute(part(name), "aria-disabled", !can[name]);
  });
}

export function attachReadOut({ store, part, spec }) {
  const element = part("status");
  let [fits, lastDrawn] = [0, []];
  store.renderers.push((state) => {
    const { status, offline, pending, confirmed } = state;
    const drawn = [state.field, state.flags, confirmed.points];
    if (drawn.some((section, i) => section !== lastDrawn[i])) [fits, lastDrawn] = [fits + 1, drawn];
    const waiting = pending.some((request) => !spec.requests[request.op].quiet);
    setAttribute(element, "data-state", offline ? "offline" : waiting ? "solving" : status.state);
    setAttribute(element, "data-tone", offline ? "offline" : status.tone);
    setAttribute(element, "data-points", status.points);
    setAttribute(element, "data-support", status.support);
    setAttribute(element, "data-frame", fits);
    const facts = part("facts");
    status.facts.forEach(([name, value], i) => {
      const tile = facts.children[i] ?? facts.appendChild(h("div", {}, h("dt"), h("dd")));
      setText(tile.firstChild, name);
      setText(tile.lastChild, value);
    });
    while (facts.children[status.facts.length]) facts.lastChild.remove();
    const away = "Offline. Your points are kept, and the page will come back by itself.";
    setText(part("message"), offline ? away : status.message);
    const hint = !state.edited && !state.lesson && !state.view && HINT;
    const caption = (offline && "Offline: reconnecting…") || state.view?.caption || hint;
    setText(part("caption"), caption || "");
    show(part("caption"), caption);
  });
}
