// Puts the page together. Each part gets `app`: the store, the server's tables and the elements.

import { attachClassWeights, attachMachines } from "#js/controls/classes.js";
import { attachPresets, attachTestSet } from "#js/controls/data.js";
import { attachFeatures } from "#js/controls/features.js";
import { attachHints } from "#js/controls/hints.js";
import { attachLayout } from "#js/controls/layout.js";
import { attachMenus } from "#js/controls/menus.js";
import { attachModel } from "#js/controls/model.js";
import { attachNamed } from "#js/controls/named.js";
import { attachOwnKernel } from "#js/controls/own-kernel.js";
import { attachPresenting } from "#js/controls/presenting.js";
import { attachReadOut } from "#js/controls/read-out.js";
import { attachToolbar } from "#js/controls/toolbar.js";
import { h } from "#js/dom.js";
import { Canvas } from "#js/plot/canvas.js";
import { attachFigures } from "#js/plot/figures.js";
import { attachGestures } from "#js/plot/gestures.js";
import { attachKeys } from "#js/plot/keys.js";
import { attachSide } from "#js/sidebar/side.js";
import { followAddress } from "#js/state/address.js";
import { stayConnected } from "#js/state/connection.js";
import { attachFiles } from "#js/state/files.js";
import { attachNotices } from "#js/state/notices.js";
import { attachSharing } from "#js/state/sharing.js";
import { Store } from "#js/state/store.js";

/** @param {ParentNode} element @param {Bundle} bundle @param {App["host"]} host */
export async function start(element, { files, spec }, host) {
  const root = h("div", {
    class: host.ownPage ? "lab" : "lab embedded",
    "data-lm-suppress-shortcuts": true,
  });
  root.innerHTML = files["html/app.html"].replace("<!-- icon -->", files["icon.svg"]);
  for (const [name, color] of Object.entries({
    ...spec.colors,
    green: spec.colors[1],
    pink: spec.colors[-1],
  })) {
    root.style.setProperty(`--${name}`, color);
  }
  const styles = Object.keys(files).filter((name) => name.endsWith(".css"));
  element.append(h("style", {}, ...styles.map((name) => files[name])), root);
  const parts = new Map([...root.querySelectorAll("[id]")].map((each) => [each.id, each]));
  const store = new Store(spec);
  /** @type {App} */
  const app = {
    root,
    spec,
    host,
    store,
    part: (id) => parts.get(id),
    keys: host.ownPage ? document : root,
  };

  attachLayout(app); // first, so that the canvas is made at its right size
  const canvas = new Canvas(app);
  await canvas.ready;
  for (const attach of [
    attachNotices,
    attachMenus,
    attachModel,
    attachOwnKernel,
    attachClassWeights,
    attachMachines,
    attachFeatures,
    attachPresets,
    attachTestSet,
    attachPresenting,
    attachToolbar,
    attachSide,
    attachReadOut,
    attachHints,
    attachNamed,
    attachGestures,
    attachKeys,
    attachFiles,
    attachFigures,
    attachSharing,
  ]) {
    attach(app, canvas);
  }
  if (host.ownPage) {
    await followAddress(app);
    store.renderers.push(() => document.getElementById("loading")?.remove());
  } else {
    store.send({ op: "start" });
  }
  stayConnected(app);
}
