// Shows the blocks of svm_core/render/blocks.py. A new kind is one function and one line in KINDS.
import { h, setAttribute, setText } from "#js/dom.js";
import { chart } from "#js/sidebar/chart.js";
import { facts, note, progress, table } from "#js/sidebar/displays.js";
import { buttons, field, range, select, testFileButton, toggle } from "#js/sidebar/inputs.js";
import { formula } from "#js/sidebar/maths.js";
import { player } from "#js/sidebar/player.js";
import { VIEW_BLOCKS } from "#js/sidebar/view-blocks.js";

/** @type {BlockKind<Py.Fold>} */
function fold(app, _, owner) {
  const [title, gist, inside] = [h("span"), h("small"), h("div", { class: "blocks" })];
  const list = new BlockList(app, inside);
  return {
    element: h("details", { class: "fold" }, h("summary", {}, title, gist), inside),
    update(block) {
      setText(title, block.title);
      setText(gist, block.gist);
      list.update(block.blocks, owner);
    },
    point: (row) => list.point(row),
    dispose: () => list.update([], owner),
  };
}

/** By the name of the block's class. @type {Record<string, BlockKind>} */
const KINDS = {
  Buttons: buttons,
  Chart: chart,
  Facts: facts,
  Field: field,
  Fold: fold,
  Formula: formula,
  Note: note,
  Player: player,
  Progress: progress,
  Select: select,
  Slider: range,
  Table: table,
  TestFileButton: testFileButton,
  Toggle: toggle,
  ...VIEW_BLOCKS,
};

/** Keeps a container in step with a list of blocks, reusing their elements. */
export class BlockList {
  /** @type {(ShownBlock & {key: string})[]} */
  #items = [];

  /**
   * @param {App} app
   * @param {HTMLElement} container
   */
  constructor(app, container) {
    this.app = app;
    this.container = container;
  }

  /**
   * @param {any[]} blocks
   * @param {BlockOwner} owner
   */
  update(blocks, owner) {
    const spare = [...this.#items];
    this.#items = blocks.map((block) => {
      const key = [owner.name, block.kind, block.option, block.x?.log, block.y?.log].join();
      const at = spare.findIndex((item) => item.key === key);
      if (at >= 0) return spare.splice(at, 1)[0];
      return { key, ...KINDS[block.kind](this.app, block, owner) };
    });
    for (const item of spare) {
      item.element.remove();
      item.dispose?.();
    }
    this.#items.forEach(({ element, update }, i) => {
      const present = this.container.children[i];
      if (present !== element) this.container.insertBefore(element, present);
      update(blocks[i]);
      if (blocks[i].option)
        setAttribute(element, "data-option", `${owner.name}.${blocks[i].option}`);
      element.toggleAttribute("data-stale", Boolean(blocks[i].stale));
    });
  }

  /** @param {number | null} row the point under the pointer */
  point(row) {
    for (const item of this.#items) item.point?.(row);
  }
}
