// Puts the page together. Each part gets `app`: the store, the server's tables and the elements.
import { followAddress } from "./address.js";
import { Canvas } from "./canvas.js";
import { watchConnection } from "./connection.js";
import { attachDataControls, attachModelControls } from "./controls.js";
import { h, show } from "./dom.js";
import { attachFiles } from "./files.js";
import { attachGestures } from "./gestures.js";
import { attachSide } from "./side.js";
import { Store } from "./store.js";
import { attachReadOut, attachToolbar } from "./toolbar.js";

function attachNotices({ store, part }) {
  const element = part("notice");
  let timer = null;
  const dismiss = () => show(element, false);
  store.on("notice", ({ text, error, action }) => {
    const extra = action ? [h("button", { onclick: action[1] }, action[0])] : [];
    element.replaceChildren(
      h("span", {}, text),
      ...extra,
      h("button", { "aria-label": "Dismiss", onclick: dismiss }, "×"),
    );
    element.classList.toggle("error", Boolean(error));
    show(element, true);
    clearTimeout(timer);
    timer = setTimeout(dismiss, error || action ? 20000 : 3000);
  });
  store.on("frame", ({ error, file }) =>
    error ? store.emit("notice", { text: error, error: true }) : file && dismiss(),
  );
}

export async function start(element, { files, spec }, host) {
  const root = h("div", {
    class: host.ownPage ? "lab" : "lab embedded",
    "data-lm-suppress-shortcuts": true,
  });
  root.innerHTML = files["app.html"].replace("<!-- icon -->", files["icon.svg"]);
  for (const [name, color] of Object.entries({
    ...spec.colors,
    green: spec.colors[1],
    pink: spec.colors[-1],
  })) {
    root.style.setProperty(`--${name}`, color);
  }
  element.append(h("style", {}, files["layout.css"], files["widgets.css"]), root);
  const parts = new Map([...root.querySelectorAll("[id]")].map((each) => [each.id, each]));
  const store = new Store(host);
  const app = {
    root,
    spec,
    host,
    store,
    part: (id) => parts.get(id),
    keys: host.ownPage ? document : root,
  };

  const canvas = new Canvas(app);
  await canvas.ready;
  for (const attach of [
    attachNotices,
    attachModelControls,
    attachDataControls,
    attachToolbar,
    attachSide,
    attachReadOut,
    attachGestures,
    attachFiles,
  ]) {
    attach(app, canvas);
  }
  if (host.ownPage) {
    followAddress(app);
    watchConnection(app);
    store.renderers.push(() => document.getElementById("loading")?.remove());
  } else {
    store.send({ op: "start" });
  }
}
