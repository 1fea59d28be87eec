// Offline, Undo or leaving a lesson may go to a scene that the last frame says nothing about.
import { inputsOf, taskOf } from "#js/state/table.js";

/** @param {Scene} scene */
const subjectOf = ({ data, projection, recipe, source, lesson, view }) =>
  JSON.stringify([data.column_names, projection, recipe, source?.digest, lesson, view]);

/** @type {(spec: Spec, scene: Scene) => Py.Status["axes"]} */
function axesOf(spec, scene) {
  const { data, projection } = scene;
  if (projection.picture === "score") return ["", ""];
  const [across, up] = [projection.across, projection.up].map((axis) => data.column_names[axis]);
  const isUsed = taskOf(spec, scene).has_target || inputsOf(spec, scene).includes(projection.up);
  return [across, isUsed || data.column_names.length > 2 ? up : null];
}

/**
 * The sections, without what they drew of `drawn` if `scene` is about something else.
 * @param {Spec} spec
 * @param {Py.Sections} sections
 * @param {Scene} drawn
 * @param {Scene} scene
 * @returns {Py.Sections}
 */
export function stillTrue(spec, sections, drawn, scene) {
  if (scene === drawn || subjectOf(scene) === subjectOf(drawn)) return sections;
  const { task } = spec.models[scene.settings.model];
  const status = { ...sections.status, task, axes: axesOf(spec, scene), label: "", equation: "" };
  // Only a fit can place the points of a score picture.
  const places = scene.projection.picture === "score" ? new Float64Array() : null;
  const nothing = { view: null, lesson: null, flags: null, values: null, field: null };
  return { ...sections, ...nothing, lingering: [], status, points: { ...sections.points, places } };
}
