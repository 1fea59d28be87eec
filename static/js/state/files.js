// Files in, by picking, dropping or pasting; and the files that the server makes.
import { attachSampleQuestion } from "#js/controls/sample.js";
import { download } from "#js/dom.js";

const SLOW_BYTES = 500_000; // a larger file is worth a word while it travels
const [MAX_NAME, MAX_FILES] = [200, 4];
const MIDDLE_BUTTON = 1;
const FIELDS =
  "input:not([type=range], [type=checkbox], [type=radio], [type=button]), textarea, [contenteditable]";
const REQUESTS = { open: "file", labels: "file", test: "test-file", predict: "predict-file" };

/**
 * What a file is for. Labels join the files of the request `beside`.
 * @typedef {{pick?: keyof typeof REQUESTS, pasted?: boolean, beside?: any}} Purpose
 */

/** @param {App} app */
export function attachFiles(app) {
  const { store, spec, part, root, keys } = app;
  const refuse = (/** @type {string} */ text) => store.emit("notice", { text, error: true });
  attachSampleQuestion(app);

  /** The files of an earlier request, but for their labels. @param {any} request */
  async function filesOf({ upload, parts }) {
    const bytes = await store.work.uploads.find(upload);
    if (!bytes) throw new Error("This browser no longer has the first file. Open both together.");
    let at = 0;
    return parts
      .map((/** @type {any} */ { name, size, use }) => {
        at += size;
        return Object.assign(new File([bytes.slice(at - size, at)], name), { use });
      })
      .filter((/** @type {any} */ { use }) => use !== "labels");
  }

  /**
   * The files travel end to end in one upload, and the server tells them apart by their names.
   * @param {File[]} picked
   * @param {Purpose} purpose
   * @returns {Promise<any>}
   */
  async function requestFor(picked, { pick = "open", pasted = false, beside }) {
    /** @type {(File & {use?: string})[]} */
    const files = beside
      ? [...(await filesOf(beside)), Object.assign(picked[0], { use: "labels" })]
      : picked;
    const parts = files.map(({ name, size, use = null }) => ({
      name: name.slice(0, MAX_NAME).toWellFormed(),
      size,
      use,
    }));
    const whole = new Blob(files);
    if (files.length > MAX_FILES)
      throw new Error(
        "Open at most four files at once: training rows, test rows and their labels.",
      );
    const mayBeScene = files.length === 1 && /\.json$/i.test(files[0].name);
    const most = mayBeScene ? spec.limits.scene_file : spec.limits.file;
    if (whole.size > most) {
      const names = parts.map(({ name }) => name).join(" with ");
      const limit = Math.floor(most / 1e6);
      throw new Error(
        `${names} is ${(whole.size / 1e6).toFixed(1)} MB, over the limit of ${limit} MB.`,
      );
    }
    const upload = await store.work.uploads.keep(new Uint8Array(await whole.arrayBuffer()));
    return { ...beside, op: REQUESTS[pick], name: parts[0].name, parts, pasted, upload };
  }

  /** @type {(files: File[], purpose: Purpose) => Promise<void>} */
  async function open(files, purpose) {
    if (!files.length) return;
    const request = await requestFor(files, purpose).catch((error) => refuse(error.message));
    if (!request || !store.send(request)) return;
    store.setLocal({ edited: true });
    if (files.some((file) => file.size > SLOW_BYTES))
      store.emit("notice", { text: `Reading ${request.name}…`, untilRead: true });
  }

  const picker = part("picker");
  /** @type {Purpose} */
  let picking = {};
  function pick(/** @type {Purpose} */ purpose) {
    picking = purpose;
    picker.multiple = picking.pick !== "labels" && picking.pick !== "predict";
    picker.click();
  }
  store.on("pick-file", pick);
  part("open").addEventListener("click", () => pick({}));
  picker.addEventListener("change", async () => {
    await open([...picker.files], picking);
    picking = {};
    picker.value = "";
  });

  /** While Predict is open, what is dropped or pasted is for it. @returns {Purpose} */
  const unasked = () => (store.state?.scene.view === "predict" ? { pick: "predict" } : {});

  root.addEventListener("dragover", (event) => {
    event.preventDefault();
    root.classList.add("dropping");
  });
  root.addEventListener("dragleave", () => root.classList.remove("dropping"));
  root.addEventListener("drop", (event) => {
    event.preventDefault();
    root.classList.remove("dropping");
    open([...(event.dataTransfer?.files ?? [])], unasked());
  });

  // On Linux, letting go of the middle button pastes whatever is selected anywhere, at once.
  let middleReleased = false;
  const noteRelease = (/** @type {any} */ { button }) => {
    middleReleased = button === MIDDLE_BUTTON;
    setTimeout(() => (middleReleased = false));
  };
  keys.addEventListener("pointerup", noteRelease, { capture: true });

  keys.addEventListener("paste", (event) => {
    const { clipboardData } = /** @type {ClipboardEvent} */ (event);
    const [target] = event.composedPath();
    if (!clipboardData || middleReleased) return;
    // Spreadsheets put a picture of the cells on the clipboard too, so text comes first.
    const text = clipboardData.getData("text/plain");
    const isRowToPredict = unasked().pick && /[\t\n]/.test(text.trim());
    if (target instanceof Element && target.matches(FIELDS) && !isRowToPredict) return;
    event.preventDefault();
    if (text.trim()) open([new File([text], "Pasted cells")], { ...unasked(), pasted: true });
    else open([...clipboardData.files], unasked());
  });

  store.on("frame", (frame) => {
    if (frame.download) download(frame.download[0], new Blob([frame.download[1]]));
  });
}
