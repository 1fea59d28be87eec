// The requests that no server has answered yet, oldest first, and the history that they will make.
import { recorded, TRAVELS } from "#js/state/history.js";
import { PREVIEWS } from "#js/state/previews.js";

/**
 * How a request is treated. The server hears of a travel through history as a `restore`.
 * @param {any} spec
 * @param {LabRequest} request
 * @returns {Traits}
 */
export function traitsOf(spec, { op }) {
  return spec.requests[op in TRAVELS ? "restore" : op];
}

/**
 * Whether `next` makes `last` needless, as each move of a drag does the one before.
 * @param {any} spec
 * @param {LabRequest | undefined} next
 * @param {LabRequest | undefined} last
 */
export function supersedes(spec, next, last) {
  if (!(next?.live && last?.live && traitsOf(spec, next).merges)) return false;
  const subject = (/** @type {LabRequest} */ request) =>
    [request.op, request.gesture, request.index, ...Object.keys(request.values ?? {})].join();
  return subject(next) === subject(last);
}

/**
 * @param {any} spec
 * @param {Timeline} timeline
 * @param {LabRequest[]} requests
 * @returns {Timeline} as it will be once they are answered, as far as the browser can tell
 */
export function played(spec, timeline, requests) {
  return requests
    .filter((request, i) => !supersedes(spec, requests[i + 1], request))
    .reduce((past, request) => playedOne(spec, past, request), timeline);
}

/**
 * @param {any} spec
 * @param {Timeline} past
 * @param {LabRequest} request
 * @returns {Timeline}
 */
function playedOne(spec, past, request) {
  if (request.op in TRAVELS) return TRAVELS[request.op](past, request);
  const scene = PREVIEWS[request.op]?.(past.scene, request, spec);
  if (!traitsOf(spec, request).undo_step) return scene ? { ...past, scene } : past;
  // An edit with no preview holds its place in the history, for an Undo that follows it.
  const placeholder = { ...past.scene, data: { ...past.scene.data } };
  return recorded(past, scene ?? placeholder, request.gesture);
}
