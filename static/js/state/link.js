// Scenes as files and links. svm_core/scene/saving.py reads them, and docs/links.md has the format.
import { base64 } from "#js/state/channel.js";

const MAX_LINK = 100_000; // characters; beyond it, mail and chat programs cut links short
const MAX_LINK_NUMBERS = 200_000; // more than that holds, but for contrived data

/**
 * The scene as plain JSON values, with its rows from `start` up to `stop`.
 * @param {Scene} scene
 */
export function saved(scene, start = 0, stop = scene.data.labels.length) {
  const { X, labels, weights, test, column_names } = scene.data;
  const width = column_names.length;
  const cut = (/** @type {Numbers} */ column) => Array.from(column.subarray(start, stop));
  const rows = Array.from({ length: stop - start }, (_, i) =>
    Array.from(X.subarray((start + i) * width, (start + i + 1) * width)),
  );
  const columns = { X: rows, labels: cut(labels), weights: cut(weights), test: cut(test) };
  return { ...scene, data: { ...scene.data, ...columns } };
}

/**
 * The text of a scene file. Whoever opens it has not got the file that its points came from.
 * @param {Scene} scene
 */
export function sceneText(scene) {
  return JSON.stringify({ ...saved(scene), source: null });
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

/**
 * The whole address of a scene on this server; null if it is too large for a link.
 * @param {Scene} scene
 */
export async function linkTo(scene) {
  const fragment = await fragmentOf(scene);
  return fragment && `${location.href.split("#")[0]}#${fragment}`;
}
