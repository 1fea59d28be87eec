// Copy link and Save scene. The browser makes both, so they work while the server is away.
import { download, h } from "#js/dom.js";
import { outgoing, sceneText } from "#js/state/link.js";
import { attachCode } from "#js/state/qr-code.js";

/** @param {App} app */
export function attachSharing(app) {
  const { store, spec, part } = app;

  async function saveScene() {
    download("svm-lab-scene.json", new Blob([sceneText(await store.latestScene())]));
  }

  function offerFile() {
    const text = "This scene is too large for a link. To share it, save it as a file.";
    store.emit("notice", { text, action: ["Save scene", saveScene] });
  }

  /**
   * The clipboard's API needs HTTPS, which a lecturer's laptop lacks, and in a frame a permission.
   * The older command needs neither, and if it fails too the link is there to be copied by hand.
   * @param {string} link
   * @param {string} remark
   */
  function copyBySelecting(link, remark) {
    const field = /** @type {HTMLInputElement} */ (
      h("input", { type: "text", readonly: "", "aria-label": "The link", value: link })
    );
    store.emit("notice", { text: `${remark} Copy this link:`.trim(), field });
    field.select();
    field.focus();
    if (!document.execCommand("copy")) return false;
    part("copy").focus();
    return true;
  }

  /** @param {Record<string, string>} [page] for a link to embed: not presenting, and these options */
  async function copyLink(page) {
    const options = page ? { "page.mode": null, ...page } : {};
    const { fragment, remark } = await outgoing(spec, await store.latestScene(), options);
    if (!fragment) return offerFile();
    const link = `${location.href.split("#")[0]}#${fragment}`;
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      if (!copyBySelecting(link, remark)) return;
    }
    store.emit("notice", { text: `Link copied. ${remark}`.trim(), toRead: Boolean(remark) });
  }

  attachCode(app);
  store.on("save-scene", saveScene);
  store.on("copy-link", copyLink);
  part("too-large").addEventListener("click", offerFile);
  part("copy").addEventListener("click", () => copyLink());
}
