// The requests that no server has answered yet, oldest first, and the history that they will make.
import { isTravel, recorded, travel } from "#js/state/history.js";
import { preview } from "#js/state/previews.js";

/**
 * How a request is treated. The server hears of a travel through history as a `restore`, which
 * also stands in for a request that an earlier release stored and this one lacks.
 * @type {(spec: Spec, request: {op: string}) => Traits}
 */
export const traitsOf = (spec, { op }) => spec.requests[op] ?? spec.requests.restore;

/** @param {LabRequest} request */
function subjectOf(request) {
  const row = "index" in request ? request.index : "";
  const names = "values" in request ? Object.keys(request.values) : [];
  return [request.op, request.gesture, row, ...names].join();
}

/**
 * Whether `next` makes `last` needless, as each move of a drag does the one before.
 * @param {Spec} spec
 * @param {LabRequest | undefined} next
 * @param {LabRequest | undefined} last
 */
export function supersedes(spec, next, last) {
  if (!(next?.live && last?.live && traitsOf(spec, next).merges)) return false;
  return subjectOf(next) === subjectOf(last);
}

/**
 * A history with nothing played over it. Only a server can read a scene of an earlier release.
 * @type {(spec: Spec, timeline: Timeline) => Forecast}
 */
export function confirmed(spec, timeline) {
  const readable = timeline.scene.version === spec.version;
  return { timeline, knowsSteps: readable, knowsRows: readable };
}

/**
 * What a request will make of the history; null if only the server can tell.
 * @param {Spec} spec
 * @param {Forecast} forecast
 * @param {LabRequest} request
 * @returns {Timeline | null}
 */
export function foreseen(spec, { timeline, knowsSteps, knowsRows }, request) {
  if (isTravel(request)) return knowsSteps ? travel(spec, timeline, request) : null;
  const scene = knowsRows ? preview(spec, timeline.scene, request) : null;
  if (!scene) return null;
  const { undo_step, ends } = traitsOf(spec, request);
  return undo_step
    ? recorded(timeline, scene, { gesture: request.gesture, ends })
    : { ...timeline, scene };
}

/**
 * The forecast one request later. What the browser cannot know, it leaves as it is and notes.
 * @type {(spec: Spec, forecast: Forecast, request: LabRequest) => Forecast}
 */
export function played(spec, forecast, request) {
  const timeline = foreseen(spec, forecast, request);
  if (timeline) return isTravel(request) ? confirmed(spec, timeline) : { ...forecast, timeline };
  const { undo_step, renumbers } = traitsOf(spec, request);
  return {
    timeline: forecast.timeline,
    knowsSteps: forecast.knowsSteps && !undo_step,
    knowsRows: forecast.knowsRows && !renumbers,
  };
}
