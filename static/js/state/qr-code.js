// The QR code of the scene. While it is open, it follows a lesson from step to step.
import { h, setText } from "#js/dom.js";
import { outgoing } from "#js/state/link.js";

const MAX_FRAGMENT = 2000; // characters; no code holds so many

/** @param {App} app */
export function attachCode({ store, spec, part }) {
  const dialog = part("code-dialog");
  /** The last link that was typed, as against written by the page. */
  let typed = "";
  /** What the link carries of a file. */
  let carried = "";
  let step = "";
  let opening = false;

  function noteAddress() {
    if (!/^#(scene=|stored$)/.test(location.hash)) typed = location.hash.slice(1, MAX_FRAGMENT);
  }
  noteAddress();
  addEventListener("hashchange", noteAddress);

  const stepOf = (/** @type {Scene} */ { lesson, options }) =>
    `${lesson} ${options["lesson.answer"]}`;

  async function ask() {
    const scene = await store.latestScene();
    step = stepOf(scene);
    const presenting = scene.options["page.mode"] === "present";
    const forRoom = { "page.mode": null, "page.controls": null };
    const { fragment, remark } = await outgoing(spec, scene, presenting ? forRoom : {});
    const packed = fragment && fragment.length <= MAX_FRAGMENT ? fragment : null;
    carried = remark;
    store.send({ op: "qr", address: location.href.split("#")[0], typed, packed });
  }

  for (const id of ["code", "quick-code"]) {
    part(id).addEventListener("click", () => {
      opening = true;
      ask();
    });
  }
  store.on("frame", ({ qr, steps }) => {
    if (steps && dialog.open && stepOf(store.state.scene) !== step) ask();
    if (!qr) return;
    const image = qr.image && h("img", { src: qr.image, alt: "QR code of the link" });
    part("code-image").replaceChildren(image);
    setText(part("code-link"), qr.readable);
    setText(part("code-remark"), `${qr.carries_rows ? carried : ""} ${qr.remark}`.trim());
    if (opening && !dialog.open) dialog.showModal();
    opening = false;
  });
}
