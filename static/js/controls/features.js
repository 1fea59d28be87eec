// For data with more than two columns: which are on the axes, which are fitted, and the picture.
import { taskOf } from "#js/controls/model.js";
import { fillChildren, h, setAttribute, setText, show, whenChanged } from "#js/dom.js";
import { showChoices } from "#js/sidebar/inputs.js";

const SHORT_LIST = 8; // features; a longer list can be searched

/** @param {App} app */
export function attachFeatures({ store, spec, part }) {
  const project = (/** @type {object} */ changes) => store.send({ op: "project", ...changes });
  const boxes = () => [...part("input-list").querySelectorAll("input")];
  const pictures = [...part("pictures").children];

  for (const axis of ["across", "up"]) {
    part(axis).addEventListener("change", () => project({ [axis]: part(axis).selectedIndex }));
  }
  for (const button of pictures) {
    button.addEventListener("click", () => project({ picture: button.value }));
  }
  part("all-inputs").addEventListener("click", () => project({ features: [...boxes().keys()] }));
  part("axes-only").addEventListener("click", () => {
    const { across, up } = store.state.scene.projection;
    project({ features: [across, up] });
  });
  part("input-list").addEventListener("change", (/** @type {any} */ { target }) => {
    const features = boxes().flatMap((box, column) => (box.checked ? [column] : []));
    if (features.length) project({ features });
    else {
      target.checked = true;
      store.emit("notice", { text: "The fit needs at least one feature.", error: true });
    }
  });
  part("at-means").addEventListener("click", () => project({ anchor: "means" }));
  part("at-point").addEventListener("click", () => store.setLocal({ tool: "anchor" }));

  /** The target is no input, so it is not listed. @type {number | null} */
  let target = null;
  function filterList() {
    const sought = part("input-filter").value.trim().toLowerCase();
    [...part("input-list").children].forEach((row, column) => {
      show(row, column !== target && row.textContent.toLowerCase().includes(sought));
    });
  }
  part("input-filter").addEventListener("input", filterList);

  /** @type {(names: string[], inputs: number[]) => void} */
  function showInputs(names, inputs) {
    const newRow = () =>
      h("label", { class: "toggle" }, h("input", { type: "checkbox" }), h("span"));
    fillChildren(part("input-list"), names, newRow, ({ firstChild, lastChild }, name, column) => {
      firstChild.checked = inputs.includes(column);
      setText(lastChild, name);
    });
    if (names.length <= SHORT_LIST) part("input-filter").value = "";
    show(part("input-filter"), names.length > SHORT_LIST);
    filterList();
    const offered = target === null ? names.length : names.length - 1;
    setText(part("inputs-gist"), `${inputs.length} of ${offered} features`);
  }

  const showProjection = whenChanged(
    /** @type {(projection: any, names: string[], task: string) => void} */
    ({ across, up, features, picture, anchor }, names, task) => {
      show(part("features"), names.length > 2 || picture === "score");
      target = task === "regression" ? up : null;
      /** @type {number[]} */
      const chosen = features.filter((/** @type {number} */ column) => column !== target);
      const inputs = chosen.length ? chosen : [across];
      const someUnseen = inputs.some((column) => column !== across && column !== up);
      const upName = target === null ? "Up" : "Target";
      showChoices(part("across"), names, across);
      showChoices(part("up"), names, up);
      setText(part("up-name"), upName);
      setAttribute(part("up"), "aria-label", upName);
      showInputs(names, inputs);
      show(part("pictures"), someUnseen || picture === "score");
      for (const button of pictures) setAttribute(button, "aria-pressed", button.value === picture);
      show(part("anchors"), someUnseen && picture === "slice");
      setAttribute(part("at-means"), "aria-pressed", anchor === null);
      setAttribute(part("at-point"), "aria-pressed", anchor !== null);
    },
  );
  store.renderers.push(({ scene, pending, refusals }) => {
    if (!pending.some((request) => request.op === "project"))
      showProjection(scene.projection, scene.data.column_names, taskOf(spec, scene), refusals);
  });
}
