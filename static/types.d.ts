// The shapes that the page's modules share. Only tsc reads this file.

declare const Bokeh: any;
declare const katex: any;
declare const importShim: any;

/** How messages travel: text to the server, and frames of bytes back. */
interface Transport {
  send(message: string): void;
  listen(receive: (frame: ArrayBuffer) => void): void;
  onLost(listener: () => void): void;
}

/** What svm_core/server/assets.py sends: the page's files by path, and the server's tables. */
interface Bundle {
  files: Record<string, string>;
  spec: any;
}

/** What main.js hands to each part of the page. */
interface App {
  root: HTMLElement;
  spec: any;
  host: { ownPage: boolean; transport: Transport };
  store: import("#js/state/store.js").Store;
  /** The element of html/app.html with this id. */
  part(id: string): any;
  /** Where shortcuts are heard. */
  keys: HTMLElement | Document;
}

/** The view, lesson or file whose blocks are shown. It turns what they do into requests. */
interface BlockOwner {
  name: string;
  option(name: string, value: unknown): any;
  act(action: string, value?: unknown): any;
  /** An option's value that the server has yet to answer. */
  pending(name: string): any;
}

interface ShownBlock {
  element: HTMLElement;
  update(block: any): void;
  /** Hears which row is under the pointer. */
  point?(row: number | null): void;
  dispose?(): void;
}

/** Makes a block's element, which `update` then fills, the first time too. */
type BlockKind = (app: App, first: any, owner: BlockOwner) => ShownBlock;

/** js/page.js, a plain script. */
declare function startPage(element: HTMLElement, bundleAddress: string): Promise<void>;

/** A glyph as plain data: see svm_core/render/marks.py. */
interface Mark {
  glyph: string;
  data: Record<string, any>;
  style: Record<string, any>;
  label?: string | null;
  points?: any;
  handle?: string | null;
  /** The switch in the legend that hides it: the scene option `layers.<layer>`. */
  layer?: string;
}

/** Factors on the widths of lines, and on the sizes of markers and of text. */
interface Emphasis {
  line: number;
  marker: number;
  text: number;
}
