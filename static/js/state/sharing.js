// Copy link and Save scene. The browser makes both, so they work while the server is away.
import { download, h } from "#js/dom.js";
import { linkTo, sceneText } from "#js/state/link.js";

/** @param {App} app */
export function attachSharing({ store, part }) {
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
   */
  function copyBySelecting(link) {
    const field = /** @type {HTMLInputElement} */ (
      h("input", { type: "text", readonly: "", "aria-label": "The link", value: link })
    );
    store.emit("notice", { text: "Copy this link:", field });
    field.select();
    field.focus();
    if (!document.execCommand("copy")) return false;
    part("copy").focus();
    return true;
  }

  /** @param {Record<string, string>} [page] for a link to embed: not presenting, and these options */
  async function copyLink(page) {
    const scene = await store.latestScene();
    const { "page.mode": mode, ...options } = scene.options;
    const kept = mode === "present" ? options : scene.options;
    const link = await linkTo(page ? { ...scene, options: { ...kept, ...page } } : scene);
    if (!link) return offerFile();
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      if (!copyBySelecting(link)) return;
    }
    store.emit("notice", { text: "Link copied." });
  }

  store.on("save-scene", saveScene);
  store.on("copy-link", copyLink);
  part("too-large").addEventListener("click", offerFile);
  part("copy").addEventListener("click", () => copyLink());
}
