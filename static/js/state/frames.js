// Frames from bytes, and the patches that they carry. svm_core/engine/wire.py writes both.

/** @type {Record<string, any>} */
const ARRAYS = {
  float64: Float64Array,
  float32: Float32Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int8: Int8Array,
  uint8: Uint8Array,
};
const HEADER_BYTES = 8;
const decoder = new TextDecoder();

/**
 * @param {ArrayBuffer} buffer
 * @returns {Py.Frame}
 */
export function decode(buffer) {
  const lengths = new DataView(buffer);
  const named = [];
  let at = 0;
  while (at < buffer.byteLength) {
    const textLength = lengths.getUint32(at, true);
    const blobAt = at + HEADER_BYTES + textLength;
    const text = decoder.decode(new Uint8Array(buffer, at + HEADER_BYTES, textLength));
    named.push(
      JSON.parse(text, (_, value) => {
        // A link may name an option "$array", but no option is a list that starts with a word.
        const kind = Array.isArray(value?.$array) && ARRAYS[value.$array[0]];
        if (!kind) return value;
        const [, start, end, shape] = value.$array;
        return Object.assign(new kind(buffer.slice(blobAt + start, blobAt + end)), { shape });
      }),
    );
    at = blobAt + lengths.getUint32(at + 4, true);
  }
  return Object.fromEntries(named);
}

/**
 * A copy of a typed array, with `items` in place of those from `start` up to `stop`.
 * @template {Numbers} T
 * @param {T} array
 * @param {number} start
 * @param {number} stop
 * @param {ArrayLike<number>} items
 * @returns {T}
 */
export function spliced(array, start, stop, items) {
  const kind = /** @type {any} */ (array.constructor);
  const result = new kind(array.length - (stop - start) + items.length);
  result.set(array.subarray(0, start));
  result.set(items, start);
  result.set(array.subarray(stop), start + items.length);
  return result;
}

/**
 * @param {any} old
 * @param {any[]} operands
 */
function changed(old, operands) {
  if (operands.length === 1) return operands[0];
  if (operands.length === 2) {
    const [places, items] = operands;
    const copy = Object.assign(old.slice(), { shape: old.shape });
    for (let i = 0; i < places.length; i++) copy[places[i]] = items[i];
    return copy;
  }
  const [start, stop, items, shape] = operands;
  return Object.assign(spliced(old, start, stop, items), { shape });
}

/**
 * @param {any} tree
 * @param {(string | number)[]} path
 * @param {any[]} operands
 * @returns {any}
 */
function changedAt(tree, [key, ...rest], operands) {
  const branch = rest.length ? changedAt(tree[key], rest, operands) : changed(tree[key], operands);
  return Array.isArray(tree) ? tree.with(Number(key), branch) : { ...tree, [key]: branch };
}

/**
 * New sections that share with the old ones whatever the patch leaves alone.
 * @template T
 * @param {T} sections
 * @param {Py.Step["patch"]} patch
 * @returns {T}
 */
export function patched(sections, patch) {
  return patch.reduce((tree, [path, ...operands]) => changedAt(tree, path, operands), sections);
}
