// Files in, by picking, dropping or pasting; and the files that the server makes.
import { download } from "#js/dom.js";

const SLOW_BYTES = 500_000; // a larger file is worth a word while it travels
const MAX_NAME = 200;
const TEST_NAME = /(?<![a-z])(test(ing)?|valid(ation)?|val|holdout)(?![a-z])|\.t$/i;
const TRAINING_NAME = /(?<![a-z])train(ing)?(?![a-z])/i;
const FIELDS =
  "input:not([type=range], [type=checkbox], [type=radio], [type=button]), textarea, [contenteditable]";

/**
 * Of two files, which trains and which tests; null if their names do not say.
 * @template {{name: string}} T
 * @param {T[]} files
 * @returns {T[] | null}
 */
export function trainingAndTest(files) {
  if (files.length !== 2) return null;
  // So that "digitsTest" has the word, and "latest" has not.
  const named = (/** @type {RegExp} */ word) =>
    files.filter(({ name }) => word.test(name.replace(/([a-z])([A-Z])/g, "$1 $2")));
  const [tests, trainings] = [named(TEST_NAME), named(TRAINING_NAME)];
  const other = (/** @type {T} */ file) => files[1 - files.indexOf(file)];
  if (tests.length === 1) return [other(tests[0]), tests[0]];
  return trainings.length === 1 ? [trainings[0], other(trainings[0])] : null;
}

/** @param {App} app */
export function attachFiles({ store, spec, part, root, keys }) {
  const refuse = (/** @type {string} */ text) => store.emit("notice", { text, error: true });

  /**
   * @param {File} file
   * @returns {Promise<LabRequest | null>}
   */
  async function requestFor(file) {
    const { name, size } = file;
    if (size > spec.limits.file) {
      const limit = Math.floor(spec.limits.file / 1e6);
      refuse(`${name} is ${(size / 1e6).toFixed(1)} MB, over the limit of ${limit} MB.`);
      return null;
    }
    try {
      const upload = await store.work.uploads.keep(new Uint8Array(await file.arrayBuffer()));
      return { op: "file", name: name.slice(0, MAX_NAME).toWellFormed(), upload };
    } catch (error) {
      refuse(`${name} could not be read: ${/** @type {Error} */ (error).message}`);
      return null;
    }
  }

  /**
   * @param {File[]} files one, or a training file and a test file
   * @param {{test?: boolean, pasted?: boolean}} [how]
   */
  async function open(files, how = {}) {
    const ordered = files.length > 1 ? trainingAndTest(files) : files;
    if (!ordered) {
      refuse(
        `None of these ${files.length} files was opened. Open one, or a training file and a ` +
          "test file with “test” in its name.",
      );
      return;
    }
    const [first, second] = await Promise.all(ordered.map(requestFor));
    if (!first || second === null || !store.send({ ...first, ...how })) return;
    if (second) store.send({ ...second, test: true, follows: true });
    store.setLocal({ edited: true });
    if (files.some((file) => file.size > SLOW_BYTES)) {
      store.emit("notice", { text: `Reading ${ordered[0].name}…`, untilRead: true });
    }
  }

  const picker = part("picker");
  let pickingTest = false;
  function pick({ test = false }) {
    pickingTest = test;
    picker.multiple = !test;
    picker.click();
  }
  store.on("pick-file", pick);
  part("open").addEventListener("click", () => pick({}));
  picker.addEventListener("change", async () => {
    await open([...picker.files], pickingTest ? { test: true } : {});
    pickingTest = false;
    picker.value = "";
  });

  root.addEventListener("dragover", (event) => {
    event.preventDefault();
    root.classList.add("dropping");
  });
  root.addEventListener("dragleave", () => root.classList.remove("dropping"));
  root.addEventListener("drop", (event) => {
    event.preventDefault();
    root.classList.remove("dropping");
    open([...(event.dataTransfer?.files ?? [])]);
  });

  keys.addEventListener("paste", (event) => {
    const { clipboardData } = /** @type {ClipboardEvent} */ (event);
    const [target] = event.composedPath();
    if (!clipboardData || (target instanceof Element && target.matches(FIELDS))) return;
    // Spreadsheets put a picture of the cells on the clipboard too, so text comes first.
    const text = clipboardData.getData("text/plain");
    if (text.trim()) open([new File([text], "Pasted cells")], { pasted: true });
    else open([...clipboardData.files]);
  });

  store.on("frame", (frame) => {
    if (frame.download) download(frame.download[0], new Blob([frame.download[1]]));
  });
}
