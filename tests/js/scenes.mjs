// Small scenes in the saved form, and the server's tables.

const traits = (changes) => ({ merges: false, undo_step: true, replayed: true, ...changes });

export const spec = {
  version: 3,
  limits: { points: 20_000, cells: 300_000, coordinate: 1e50, text: 200, options: 100 },
  models: { svc: { task: "classes" } },
  tasks: { classes: { has_classes: true, has_target: false } },
  lives: { "page.*": 3 },
  parameters: { C: { low: 0.001, high: 1e6, log: true } },
  requests: {
    ...Object.fromEntries(
      ["add", "erase", "flip", "preset", "restore"].map((op) => [op, traits()]),
    ),
    move: traits({ merges: true }),
    set: traits({ merges: true }),
    window: traits({ merges: true, undo_step: false }),
    view: traits({ undo_step: false }),
    options: traits({ merges: true, undo_step: false }),
  },
};

export function sceneOf(count, changes = {}) {
  return {
    version: 3,
    settings: { model: "svc", C: 1, class_weights: [] },
    projection: { across: 0, up: 1, picture: "slice", anchor: [0, 0], machine: null },
    window: [-4, 4, -3, 3],
    view: "",
    options: {},
    lesson: null,
    data: {
      X: Float64Array.from({ length: 2 * count }, (_, i) => i),
      labels: new Uint8Array(count),
      weights: new Float64Array(count).fill(1),
      test: new Uint8Array(count),
      column_names: ["a", "b"],
      class_names: ["Pink", "Green"],
    },
    ...changes,
  };
}
