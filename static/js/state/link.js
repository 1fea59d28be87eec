// Scenes as files and links. svm_core/scene/saving.py reads them, and docs/links.md has the format.
import { base64 } from "#js/state/channel.js";
import { withOptions } from "#js/state/previews.js";
import { inUse } from "#js/state/table.js";

const MAX_LINK = 100_000; // characters; beyond it, mail and chat programs cut links short
const MAX_LINK_NUMBERS = 200_000; // more than that holds, but for contrived data

/**
 * The scene as plain JSON values, with its rows from `start` up to `stop`.
 * @param {Scene} scene
 */
export function saved(scene, start = 0, stop = scene.data.labels.length) {
  const { X, labels, weights, test, queries, column_names } = scene.data;
  const width = column_names.length;
  const cut = (/** @type {Numbers} */ column) => Array.from(column.subarray(start, stop));
  const rowsOf = (/** @type {Numbers} */ values) =>
    Array.from({ length: values.length / width }, (_, row) =>
      Array.from(values.subarray(row * width, (row + 1) * width)),
    );
  const arrays = {
    X: rowsOf(X.subarray(start * width, stop * width)),
    labels: cut(labels),
    weights: cut(weights),
    test: cut(test),
    ...(queries && { queries: rowsOf(queries) }),
  };
  return { ...scene, data: { ...scene.data, ...arrays } };
}

/**
 * The text of a scene file. Whoever opens it has not got the file that its points came from.
 * @param {Scene} scene
 */
export function sceneText(scene) {
  return JSON.stringify({ ...saved(scene), source: null, private: false });
}

/**
 * In zlib's format.
 * @param {string} text
 */
export async function compressed(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * What follows the # in the scene's link; null if it is too large for one.
 * @param {Scene} scene
 */
export async function fragmentOf(scene) {
  if (scene.data.X.length > MAX_LINK_NUMBERS) return null;
  const bytes = await compressed(sceneText(scene));
  if (bytes.length > MAX_LINK) return null;
  const code = base64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const fragment = `scene=${code}`;
  return fragment.length > MAX_LINK ? null : fragment;
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * The link to give to others, and what it carries of a file: only the columns in use.
 * @param {Spec} spec
 * @param {Scene} scene
 * @param {Scene["options"]} options to change in it
 */
export async function outgoing(spec, scene, options) {
  const sent = withOptions(scene.private ? inUse(spec, scene) : scene, options);
  const { labels, queries, column_names } = sent.data;
  const rows = counted(labels.length + (queries?.length ?? 0) / column_names.length, "row");
  const columns = counted(scene.data.column_names.length, "column");
  const remark = `It carries your data: ${rows}, and ${column_names.length} of its ${columns}.`;
  return { fragment: await fragmentOf(sent), remark: scene.private ? remark : "" };
}
