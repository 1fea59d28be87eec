// Buttons that turn the pages of a long list.
import { h, setAttribute, setText, show } from "#js/dom.js";

/**
 * @param {string} noun what the list holds
 * @param {number} size of a page
 * @param {() => void} turned
 */
export function pager(noun, size, turned) {
  const range = h("span");
  const [back, forth] = [-1, 1].map((way) => {
    const label = `${way < 0 ? "Previous" : "Next"} ${noun}`;
    function onclick() {
      pages.page += way;
      turned();
    }
    return h("button", { "aria-label": label, title: label, onclick }, way < 0 ? "‹" : "›");
  });
  const pages = {
    element: h("span", { class: "pager" }, back, range, forth),
    page: 0,
    /** The present page's items. @type {<T>(items: T[]) => T[]} */
    of(items) {
      const last = Math.max(0, Math.ceil(items.length / size) - 1);
      pages.page = Math.min(Math.max(0, pages.page), last);
      const first = pages.page * size;
      const shown = items.slice(first, first + size);
      const [from, to, total] = [first + 1, first + shown.length, items.length].map((count) =>
        count.toLocaleString("en"),
      );
      show(pages.element, last > 0);
      setText(range, `${from}–${to} of ${total}`);
      setAttribute(back, "aria-disabled", pages.page === 0);
      setAttribute(forth, "aria-disabled", pages.page === last);
      return shown;
    },
  };
  return pages;
}
