// The shapes that the page's modules share. Only tsc reads this file. Those that the server
// sends or takes are in protocol.d.ts, as `Py`.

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

/** The server's tables. */
type Spec = Py.PageTables & { katex_address: string };
type Traits = Py.Traits;

/** The requests that the browser answers from its history. */
type Travel =
  { op: "undo" } | { op: "redo" } | { op: "leave" } | { op: "revisit"; from: string; to: string };
/** `upload` names the bytes that are sent ahead of it. */
type LabRequest = (Py.Requests[keyof Py.Requests] | Travel) & Py.Envelope & { upload?: string };
/** A request in the journal. Only those that outlast a reload have a number above 0. */
type Entry = { number: number; request: LabRequest };

/** An array of any shape, row after row. */
type Numbers = (Float64Array | Float32Array | Uint16Array | Uint8Array) & { shape?: number[] };

type Dataset = Py.Dataset;
/** The saved form, which docs/links.md describes. Nothing may write to one. */
type Scene = Py.Scene & { version: number };
/** `ends` is the longest life that the step ended. */
type Step = [before: Scene, after: Scene, ends?: number];

interface Timeline {
  scene: Scene;
  done: Step[];
  undone: Step[];
  /** The gesture that made the last step. */
  gesture: Py.Envelope["gesture"];
  /** The scenes of other entries in the browser's Back list. */
  visited: { entry: string; scene: Scene }[];
}

/** The rows on the canvas: X has two values for each. */
type Points = Pick<Dataset, "labels" | "test" | "weights"> & { X: Numbers; size: number };

/** The history with the unanswered requests played in, as far as the browser can tell. */
interface Forecast {
  timeline: Timeline;
  /** Whether it has every step that the server will make. */
  knowsSteps: boolean;
  /** Whether its rows are numbered as the server's will be. */
  knowsRows: boolean;
}

/** What only this browser needs to know. */
interface Local {
  /** The armed class or tool. */
  tool: number | string | null;
  snap: boolean;
  /** New points are test points. */
  testing: boolean;
  /** The rows under the pointer, and in the hand. */
  hover: number | null;
  held: number | null;
  /** The row, or the handle's option, that the keyboard is on. */
  picked?: number | string | null;
  /** While it is set, a press on a point goes to it, and edits nothing. */
  picker?: ((row: number) => void) | null;
  /** The other row of the matrix cell under the pointer. */
  pair?: number | null;
  offline: boolean;
  edited: boolean;
  /** A count, since a refused value changes nothing else, yet its control must drop it. */
  refusals: number;
}

/** What renderers get. */
interface State extends Omit<Py.Sections, "points">, Local {
  scene: Scene;
  points: Points;
  can: { undo: boolean; redo: boolean };
  pending: LabRequest[];
  /** The views' options that are not answered yet. */
  options: Scene["options"];
  /** Without the unanswered edits. */
  confirmed: { scene: Scene; points: Points };
}

interface Shelf {
  put(key: string, value: unknown, bytes: number): Promise<unknown>;
  get(key: string): Promise<any>;
}

/** What svm_core/server/assets.py sends: the page's files by path, and the server's tables. */
interface Bundle {
  files: Record<string, string>;
  spec: Spec;
}

/** What main.js hands to each part of the page. */
interface App {
  root: HTMLElement;
  spec: Spec;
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
  option(name: string, value: any): LabRequest;
  act(action: string, value?: any): LabRequest;
  /** An option's value that the server has yet to answer. */
  pending(name: string): any;
}

interface ShownBlock<Block = any> {
  element: HTMLElement;
  update(block: Block): void;
  /** Hears which row is under the pointer. */
  point?(row: number | null): void;
  dispose?(): void;
}

/** Makes a block's element, which `update` then fills, the first time too. */
type BlockKind<Block = any> = (app: App, first: Block, owner: BlockOwner) => ShownBlock<Block>;

/** A glyph as plain data: see svm_core/render/marks.py. */
interface Mark extends Partial<Py.Mark> {
  glyph: string;
  data: Record<string, any>;
  style: Record<string, any>;
  /** The switch in the legend that hides it: the scene option `layers.<layer>`. */
  layer?: string;
}

/** Factors on the widths of lines, and on the sizes of markers and of text. */
interface Emphasis {
  line: number;
  marker: number;
  text: number;
}
