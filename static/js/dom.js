// Text reaches the page only through text nodes and attributes, never as markup.

const SVG_TAGS = new Set(["svg", "g", "path", "circle", "rect", "text"]);

/** An element. Attributes named on… are listeners. */
export function h(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

// These write only what differs, since any write makes the browser lay out and paint again.
export function setText(element, text) {
  if (element.textContent === text) return;
  // A new node would have every :has() rule above it restyle the whole lab.
  const only = element.childNodes.length === 1 && element.firstChild;
  if (text && only instanceof Text) only.data = text;
  else element.textContent = text;
}

export function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

export function show(element, shown) {
  if (element.hidden === Boolean(shown)) element.hidden = !shown;
}

/**
 * Give `parent` one child for each item, and fill it.
 * @type {<T>(parent: Element, items: T[], create: () => Element, fill: (child: any, item: T, index: number) => void) => void}
 */
export function fillChildren(parent, items, create, fill) {
  while (parent.children.length > items.length) parent.lastChild.remove();
  items.forEach((item, i) => fill(parent.children[i] ?? parent.appendChild(create()), item, i));
}

/** Leaves a field alone while someone is typing in it. */
export function setField(input, value) {
  if (!input.dataset.typing && input.value !== String(value)) input.value = value;
}

/** Calls `commit` with what was typed, on Enter or on leaving the field. */
export function onTyped(input, commit) {
  input.dataset.commits = "yes";
  input.addEventListener("input", () => (input.dataset.typing = "yes"));
  input.addEventListener("blur", () => delete input.dataset.typing);
  input.addEventListener("change", () => {
    delete input.dataset.typing;
    commit(parseNumber(input.value));
  });
}

/** A number, or else the text itself, which the server's error will quote. */
export function parseNumber(text) {
  const cleaned = text.trim().replace("−", "-");
  // "1,5" is a decimal comma. "1,500" could be either, so it is refused.
  const number = Number(/^-?[1-9]\d{0,2},\d{3}$/.test(cleaned) ? NaN : cleaned.replace(",", "."));
  return cleaned && Number.isFinite(number) ? number : text;
}

export function figure(value, digits = 4) {
  const rounded = Math.abs(value) < 1e-11 ? 0 : Number(value.toPrecision(digits));
  return String(rounded).replace("-", "−");
}

/** A function that runs `action` only when its arguments differ from the last call's. */
export function whenChanged(action) {
  let last = null;
  return (...values) => {
    if (last?.every((value, i) => value === values[i])) return;
    last = values;
    action(...values);
  };
}

export function download(name, blob) {
  const url = URL.createObjectURL(blob);
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}
