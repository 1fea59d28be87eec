// The request that gives the server a scene: after an undo, a lesson or a lost connection.
import { compressed, saved } from "#js/state/link.js";

/** @import { Channel } from "#js/state/channel.js" */

const MAX_INLINE = 100_000; // characters; a larger scene goes compressed, in chunks

/**
 * How many rows two data sets have in common at their start, and then at their end.
 * @param {Dataset} old
 * @param {Dataset} fresh
 */
export function commonRows(old, fresh) {
  const width = fresh.column_names.length;
  if (old.column_names.length !== width) return [0, 0];
  const same = (/** @type {number} */ i, /** @type {number} */ j) =>
    old.labels[i] === fresh.labels[j] &&
    old.weights[i] === fresh.weights[j] &&
    old.test[i] === fresh.test[j] &&
    fresh.column_names.every((_, k) => Object.is(old.X[i * width + k], fresh.X[j * width + k]));
  const [oldCount, count] = [old.labels.length, fresh.labels.length];
  const most = Math.min(oldCount, count);
  let [head, tail] = [0, 0];
  while (head < most && same(head, head)) head++;
  while (head + tail < most && same(oldCount - 1 - tail, count - 1 - tail)) tail++;
  return [head, tail];
}

/**
 * It leaves out the rows that the server has, so that Undo is quick in a large scene too.
 * @param {Channel} channel
 * @param {Scene} scene
 * @param {Scene | null} served
 * @returns {Promise<LabRequest>}
 */
export async function restore(channel, scene, served) {
  const [head, tail] =
    served?.version === scene.version ? commonRows(served.data, scene.data) : [0, 0];
  const rest = saved(scene, head, scene.data.labels.length - tail);
  const text = JSON.stringify(rest);
  if (text.length <= MAX_INLINE) return { op: "restore", head, tail, scene: rest };
  await channel.upload(await compressed(text));
  return { op: "restore", head, tail };
}
