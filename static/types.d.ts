// The shapes that the page's modules share. Only tsc reads this file.

declare const Bokeh: any;
declare const katex: any;
declare const importShim: any;

/** How messages travel: text to the server, and frames of bytes back. */
interface Transport {
  connect(receive: (frame: ArrayBuffer) => void): Promise<Connection>;
}

interface Connection {
  send(message: string): void;
  close(): void;
  closed: Promise<Loss>;
}

type Loss = "lost" | "full" | "locked";

/** "op", and the fields of that request's record in Python. */
type LabRequest = { op: string } & Record<string, any>;
type Traits = Record<"merges" | "undo_step" | "replayed" | "quiet" | "reads_file", boolean>;
/** A request in the journal. Only those that outlast a reload have a number above 0. */
type Entry = { number: number; request: LabRequest };

type Numbers = Float64Array | Float32Array | Uint8Array;
/** svm_core/engine/wire.py describes it. */
type Patch = [path: (string | number)[], ...operands: any[]][];

interface Dataset {
  /** Row after row, with a value for each of column_names. */
  X: Float64Array;
  labels: Uint8Array;
  weights: Float64Array;
  test: Uint8Array;
  column_names: string[];
  class_names: string[];
}

/** The saved form, which docs/links.md describes. Nothing may write to one. */
type Scene = { data: Dataset } & Record<string, any>;
type Step = [before: Scene, after: Scene];

interface Timeline {
  scene: Scene;
  done: Step[];
  undone: Step[];
  /** The gesture that made the last step. */
  gesture: string | null;
  /** The scenes of other entries in the browser's Back list. */
  visited: { entry: string; scene: Scene }[];
}

/** The rows on the canvas: X has two values for each. */
type Points = Pick<Dataset, "labels" | "test" | "weights"> & { X: Numbers; size: number };

/** What renderers get: the server's sections, the store's `local`, and these. */
type State = {
  scene: Scene;
  points: Points;
  can: { undo: boolean; redo: boolean };
  pending: LabRequest[];
  /** The views' options that are not answered yet. */
  options: Record<string, any>;
  /** Without the unanswered edits. */
  confirmed: { scene: Scene; points: Points } & Record<string, any>;
} & Record<string, any>;

interface Shelf {
  put(key: string, value: unknown, bytes: number): Promise<unknown>;
  get(key: string): Promise<any>;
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
