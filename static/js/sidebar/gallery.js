// The Grid view's small pictures: one chart, so that it exports as one figure, with a button on each.
import { cellButtons } from "#js/sidebar/cell-buttons.js";
import { drawnChart } from "#js/sidebar/drawn-chart.js";

const GAP = 6; // pixels round each picture
const LETTERS = 11; // a picture's width, in sizes of its type, at least
const [FONT_SIZE, LEADING] = [13, 1.55];

/** @type {(mark: Mark, left: number, bottom: number, size: number[]) => Mark} */
function moved(mark, left, bottom, [width, height]) {
  const x = Array.from(mark.data.x, (/** @type {number} */ share) => left + share * width);
  const y = Array.from(mark.data.y, (/** @type {number} */ share) => bottom + share * height);
  return { ...mark, data: { x, y } };
}

/** @type {BlockKind<Py.Gallery>} */
export function gallery(app, first, owner) {
  const { colors } = app.spec;
  let block = first;

  const picture = drawnChart(app, owner, (width, emphasis) => {
    const { columns, cells, aspect } = block;
    const inner = width / columns - GAP;
    const font = Math.min(FONT_SIZE * emphasis.text, inner / LETTERS);
    const [band, size] = [LEADING * font, [inner, inner / aspect]];
    const pitch = Math.round(size[1] + 2 * band + GAP);
    const height = pitch * Math.ceil(cells.length / columns);
    const type = {
      text_font_size: `${font / emphasis.text}px`,
      text_align: "center",
      text_baseline: "middle",
    };
    const marks = cells.flatMap((cell, i) => {
      const left = (i % columns) * (inner + GAP) + GAP / 2;
      const bottom = height - pitch * (Math.floor(i / columns) + 1) + band + GAP / 2;
      /** @type {(text: string, y: number, style: Mark["style"]) => Mark} */
      const line = (text, y, style) => ({
        glyph: "Text",
        data: { x: [left + inner / 2], y: [y], text: [text] },
        style: { ...type, ...style },
      });
      const edge = {
        glyph: "Patch",
        data: { x: [0, 1, 1, 0], y: [0, 0, 1, 1] },
        style: { fill_color: null, line_color: colors.muted, line_width: 0.5 },
      };
      return [
        ...[...cell.marks, edge].map((mark) => moved(mark, left, bottom, size)),
        line(cell.label, bottom + size[1] + band / 2, {
          text_color: colors.ink,
          text_font_style: "bold",
        }),
        line(cell.result, bottom - band / 2, { text_color: colors.ink }),
      ];
    });
    const caption = [block.title, block.caption];
    return { title: block.title, caption, height, marks: [...marks, ...block.keys] };
  });

  const buttons = cellButtons(picture.area, (index) =>
    app.store.send({ op: "set", values: block.cells[index].values }),
  );
  buttons.leave(0, 0);

  return {
    element: picture.element,
    update(next) {
      block = next;
      const named = block.cells.map(({ label, result, current }) => ({
        name: `${label}: ${result}`,
        current,
      }));
      buttons.fill(named, block.columns);
      picture.redraw();
    },
    dispose: picture.dispose,
  };
}
