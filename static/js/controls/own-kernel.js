// "Your own": a typed kernel or feature map. Only the server parses it, and says where a mistake is.
import { h, setAttribute, setText, show, whenChanged } from "#js/dom.js";
import { formula } from "#js/sidebar/maths.js";

const ASKER = "own-kernel";
const PAUSE = 600; // ms after a keystroke until the picture follows
const PLACE = / \(at character (\d+)\)/;

/** @typedef {"kernel" | "map"} Kind the setting that holds the text */

const ANYWHERE =
  "sigma, a, c and d bring their sliders. Functions: exp, log, sqrt, abs, min, max, sin, cos, tanh.";
const KINDS = {
  kernel: {
    title: "k(x, z)",
    label: "Your kernel, k(x, z)",
    names:
      "dot is ⟨x, z⟩; dist and dist1 are the L2 and L1 distances. Also x1, z1, x2, …, linear, poly and rbf.",
    examples: [
      ["Laplace", "exp(-dist1/sigma)"],
      ["A sum", "rbf + 0.5*linear"],
      ["One that fails", "rbf - 0.1*linear"],
    ],
  },
  map: {
    title: "Features φ(x)",
    label: "Your feature map, φ(x), with commas between the features",
    names: "Put commas between the features. They may use x1, x2, …; x alone is all of those.",
    examples: [
      ["+ x₁²", "x, x1^2"],
      ["+ x₂²", "x, x2^2"],
      ["+ x₁x₂", "x, x1*x2"],
      ["+ x₁² + x₂²", "x, x1^2+x2^2"],
      ["Quadratic", "x1^2, sqrt(2) x1 x2, x2^2"],
    ],
  },
};

/** @param {App} app */
export function attachOwnKernel(app) {
  const { store, part } = app;
  /** What was last typed of each kind, for a return to it. */
  const last = { kernel: KINDS.kernel.examples[0][1], map: KINDS.map.examples[3][1] };
  /** @type {Kind} */
  let kind = "kernel";
  let [timer, sent] = [0, ""];

  /** @type {(text: string, as?: Kind) => void} */
  function send(text, as = kind) {
    clearTimeout(timer);
    sent = text;
    showMistake("");
    store.send({ op: "formula", kind: as, text, asker: ASKER });
  }

  /** @type {(text: string, as?: Kind) => void} */
  function choose(text, as = kind) {
    field.value = text;
    send(text, as);
  }

  /** @param {string} refusal */
  function showMistake(refusal) {
    const place = PLACE.exec(refusal);
    const [letters, at] = [[...sent], Number(place?.[1]) - 1];
    const culprit = /^([a-z][a-z0-9]*|.)/iu.exec(letters.slice(at).join(""))?.[0] ?? "";
    const before = `${at > 24 ? "…" : ""}${letters.slice(Math.max(0, at - 24), at).join("")}`;
    const after = letters
      .slice(at)
      .join("")
      .slice(culprit.length, culprit.length + 12);
    const pointed = h("code", {}, before, h("mark", {}, culprit || "\u00a0"), after);
    mistake.replaceChildren(...(place ? [pointed] : []), refusal.replace(PLACE, ""));
    show(mistake, refusal);
    setAttribute(field, "aria-invalid", Boolean(refusal));
  }

  const field = h("textarea", {
    rows: 1,
    spellcheck: false,
    autocapitalize: "off",
    "aria-describedby": "own-mistake",
    oninput() {
      clearTimeout(timer);
      if (field.value.trim()) timer = setTimeout(() => send(field.value), PAUSE);
    },
    onkeydown(/** @type {KeyboardEvent} */ event) {
      if (event.key !== "Enter") return;
      event.preventDefault();
      if (field.value.trim()) send(field.value);
    },
    onblur() {
      if (field.value.trim() && field.value !== sent) send(field.value);
      store.refresh();
    },
  });
  const tabs = Object.entries(KINDS).map(([name, { title }]) => {
    const as = /** @type {Kind} */ (name);
    return h("button", { value: name, onclick: () => choose(last[as], as) }, title);
  });
  const mistake = h("p", { id: "own-mistake", class: "warning", role: "status", hidden: "" });
  const typeset = formula(app);
  const remark = h("span");
  function showWhy() {
    store.send({ op: "view", view: "kernel" });
    store.send({ op: "options", values: { "kernel.mode": "gram" } });
  }
  const why = h("button", { onclick: showWhy }, "Show why");
  const standing = h("p", { class: "standing", role: "status" }, remark, " ", why);
  const examples = h("div", { class: "examples", role: "group", "aria-label": "Examples" });
  const [help, inputs] = [h("p"), h("p")];
  const summary = h("summary", {}, "What can I type?");
  const fold = h("details", { class: "fold" }, summary, help, inputs);
  const button = h("button", { value: "own", onclick: () => choose(last[kind]) }, "Your own");
  const group = h(
    "div",
    { class: "segments", role: "group", "aria-label": "What to type" },
    ...tabs,
  );
  part("kernels").append(button);
  part("own").append(group, field, mistake, typeset.element, standing, examples, fold);

  store.on("frame", ({ refused }) => {
    if (refused?.asker !== ASKER || field.value !== sent) return;
    if (part("own").hidden) store.emit("notice", { text: refused.text });
    else showMistake(refused.text);
  });

  const showKind = whenChanged((/** @type {Kind} */ shown) => {
    const { label, names } = KINDS[shown];
    for (const tab of tabs) setAttribute(tab, "aria-pressed", tab.value === shown);
    setAttribute(field, "aria-label", label);
    setAttribute(field, "placeholder", KINDS[shown].examples[0][1]);
    setText(help, `${names} ${ANYWHERE}`);
    examples.replaceChildren(
      ...KINDS[shown].examples.map(([name, text]) =>
        h("button", { title: text, onclick: () => choose(text) }, name),
      ),
    );
  });
  // An undo, a link or a shortcut has changed the text. What is being typed is newer than any.
  const showText = whenChanged((/** @type {string} */ text) => {
    if (!text) return;
    last[kind] = text;
    if (text === sent.trim()) return;
    clearTimeout(timer);
    field.value = sent = text;
    showMistake("");
  });
  store.renderers.push(({ own, confirmed }) => {
    // "rbf" on the way to "rbf + linear" is the built-in kernel, yet the field must stay.
    show(part("own"), own || field.matches(":focus"));
    setAttribute(button, "aria-pressed", Boolean(own));
    kind = own?.kind ?? kind;
    showKind(kind);
    showText(own ? confirmed.scene.settings[kind] : "");
    show(typeset.element, own);
    if (own) typeset.update(own);
    setText(inputs, own?.inputs ?? "");
    setText(remark, own?.remark ?? "");
    show(standing, own?.remark);
    show(why, own?.disproved);
    standing.classList.toggle("disproved", Boolean(own?.disproved));
  });
}
