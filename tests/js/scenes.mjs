// Small scenes in the saved form, and the server's tables.

const traits = (changes) => ({ merges: false, undo_step: true, replayed: true, ...changes });

export const spec = {
  limits: { points: 20_000 },
  parameters: { C: { low: 0.001, high: 1e6 }, degree: { low: 1, high: 10, step: 1 } },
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
    settings: { C: 1, degree: 3, hard: false },
    projection: { across: 0, up: 1, picture: "slice", anchor: null },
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
