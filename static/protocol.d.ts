// Written by .ci/write_types.py from the Python records. Do not edit.

declare namespace Py {
  type Block = Blocks[keyof Blocks];
  interface ActRequest {
    op: "act";
    view: string;
    action: string;
    value?: boolean | number | string | Array<number> | null;
  }
  interface AddRequest {
    op: "add";
    points: Array<[number | string, number | string, number]>;
    test?: boolean;
  }
  interface AnswerForm {
    kind: "AnswerForm";
    header: Array<string>;
    rows: Array<Array<string>>;
    points: Array<number>;
    with_alpha: boolean;
    fields: Array<Array<string>>;
    tone: string;
    verdict: Array<string>;
    faulty: Array<number>;
    revealed: boolean;
  }
  interface AskRequest {
    op: "ask";
    row: Record<string, number | string | null>;
  }
  interface Axis {
    label: string | null;
    low: number;
    high: number;
    log: boolean;
  }
  interface Blocks {
    "AnswerForm": AnswerForm;
    "Buttons": Buttons;
    "Chart": Chart;
    "ColumnList": ColumnList;
    "Facts": Facts;
    "FeatureSwitches": FeatureSwitches;
    "Field": Field;
    "Fold": Fold;
    "Formula": Formula;
    "Gallery": Gallery;
    "LinkButton": LinkButton;
    "Note": Note;
    "PinTable": PinTable;
    "Player": Player;
    "PointTable": PointTable;
    "Progress": Progress;
    "QueryForm": QueryForm;
    "RequestButtons": RequestButtons;
    "RequestField": RequestField;
    "RequestMenu": RequestMenu;
    "Select": Select;
    "SettingsMap": SettingsMap;
    "Slider": Slider;
    "Space": Space;
    "Table": Table;
    "TestFileButton": TestFileButton;
    "Toggle": Toggle;
  }
  interface Buttons {
    kind: "Buttons";
    actions: Array<Array<string>>;
  }
  interface Cell {
    label: string;
    values: Record<string, any>;
    result: string;
    marks: Array<Mark>;
    current: boolean;
  }
  interface Chart {
    kind: "Chart";
    title: string;
    x: Axis;
    y: Axis;
    marks: Array<Mark>;
    height: number;
    action: string | null;
    cells: Numbers | null;
    stale: boolean;
    dragged: boolean;
    caption: Array<string> | null;
  }
  interface ChunkRequest {
    op: "chunk";
    data: string;
    first?: boolean;
  }
  interface ClassStyle {
    color: string;
    tint: string;
    marker: string;
    scale: number;
    edge: string;
  }
  interface ClearRequest {
    op: "clear";
  }
  interface Code {
    image: string;
    readable: string;
    remark: string;
    carries_rows: boolean;
  }
  interface ColumnList {
    kind: "ColumnList";
  }
  interface Dataset {
    X: Numbers;
    labels: Numbers;
    weights: Numbers;
    test: Numbers;
    column_names: Array<string>;
    class_names: Array<string>;
    levels: Array<Array<string>>;
    label: Label | null;
    weight_column: number | null;
    test_file: string;
    queries: Numbers | null;
    query_texts: Array<QueryText>;
  }
  interface DrawPinRequest {
    op: "draw-pin";
    index: number;
    drawn?: boolean;
  }
  interface DrawTestRequest {
    op: "fresh-test";
    n?: number;
  }
  interface DropTestRequest {
    op: "drop-test";
  }
  interface Envelope {
    gesture?: string | number | null;
    live?: boolean;
    asker?: string;
  }
  interface EraseRequest {
    op: "erase";
    index: number;
  }
  interface ExportRequest {
    op: "export";
    kind: string;
  }
  interface Facts {
    kind: "Facts";
    rows: Array<Array<string>>;
    stale: boolean;
  }
  interface FeatureSwitches {
    kind: "FeatureSwitches";
    switches: Array<[string, string, boolean]>;
  }
  interface Field {
    kind: "Field";
    option: string;
    label: string;
    value: string;
    placeholder: string;
  }
  interface Figures {
    settings: Settings;
    features: number;
    support: number;
    training: Scored;
    test: Scored | null;
    auc: number | null;
    roc: Array<Array<number>>;
  }
  interface FlipRequest {
    op: "flip";
    index: number;
    to?: number | null;
  }
  interface Fold {
    kind: "Fold";
    title: string;
    blocks: Array<Block>;
    gist: string;
  }
  interface ForgetRequest {
    op: "forget";
  }
  interface Formula {
    kind: "Formula";
    tex: string;
  }
  interface Frame {
    error?: string;
    refused?: Refusal;
    notice?: string;
    remark?: string;
    download?: Array<string>;
    qr?: Code;
    received?: string;
    too_many?: TooMany;
    ack?: number;
    steps?: Array<Step>;
    patch?: Array<Array<any>>;
  }
  interface FrameRequest {
    op: "frame";
  }
  interface Gallery {
    kind: "Gallery";
    title: string;
    caption: string;
    columns: number;
    aspect: number;
    cells: Array<Cell>;
    keys: Array<Mark>;
    stale: boolean;
  }
  interface HoldOutRequest {
    op: "hold-out";
    index: number;
    test?: boolean;
  }
  interface KernelEntry {
    title: string;
    formula: string;
    parameters: Array<string>;
  }
  interface Label {
    column: number;
    above: number | null;
    positive: number | null;
    negative: number | null;
  }
  interface LearnRequest {
    op: "learn";
    task: string;
  }
  interface LessonCard {
    slug: string;
    title: string;
    heading: string;
    page: number;
    last: number;
    blocks: Array<Block>;
    source: string;
    choices: Array<string>;
    controls: Array<string>;
    chosen: number | null;
    answer: number | null;
  }
  interface LinkButton {
    kind: "LinkButton";
    action: string;
    label: string;
  }
  interface LoadPresetRequest {
    op: "preset";
    name: string;
    n?: number | string | null;
    noise?: number | string | null;
    seed?: number | string;
    keep_settings?: boolean;
  }
  interface MapAxis {
    symbol: string;
    ticks: Array<string>;
    settings: Array<string>;
    now: number | null;
  }
  interface MapCell {
    score: string;
    spread: string;
    in_full: string;
    shade: number;
  }
  interface Mark {
    glyph: string;
    data: Record<string, any>;
    style: Record<string, any>;
    label: string | null;
    points: Numbers | null;
    handle: string | null;
  }
  interface Markers {
    size: number;
    places: Numbers | null;
  }
  interface MenuEntry {
    slug: string;
    title: string;
    summary: string;
  }
  interface ModelEntry {
    title: string;
    task: string;
    parameters: Array<string>;
    can_be_hard: boolean;
  }
  interface MoveRequest {
    op: "move";
    index: number;
    to: Array<number>;
  }
  interface Note {
    kind: "Note";
    text: string;
    tone: "plain" | "heading" | "warning";
  }
  interface OpenFileRequest {
    op: "file";
    name: string;
    parts?: Array<Part>;
    pasted?: boolean;
    test_sample?: number | null;
    served?: boolean;
    again?: boolean;
    sheet?: string | null;
    encoding?: string | null;
    label?: number | null;
    task?: string | null;
    sample?: number | null;
  }
  interface OpenLessonRequest {
    op: "lesson";
    slug: string;
    page?: number;
    answer?: number | null;
  }
  interface OpenRequest {
    op: "open";
    link: string;
  }
  interface OpenRowsToPredictRequest {
    op: "predict-file";
    name: string;
    parts?: Array<Part>;
    pasted?: boolean;
    test_sample?: number | null;
  }
  interface OpenTestFileRequest {
    op: "test-file";
    name: string;
    parts?: Array<Part>;
    pasted?: boolean;
    test_sample?: number | null;
  }
  interface OpenView {
    slug: string;
    blocks: Array<Block>;
    overlay: Array<Mark>;
    caption: string;
  }
  interface Outline {
    label: string;
    cell: Array<number>;
  }
  interface Outlines {
    box: Array<number>;
    rest: number;
    labels: Array<number>;
    outlines: Array<Numbers>;
    lines: Numbers | null;
    margins: Array<Numbers>;
    divide: Numbers | null;
  }
  interface OwnKernel {
    kind: "kernel" | "map";
    tex: string;
    parameters: Array<string>;
    remark: string;
    disproved: boolean;
    inputs: string;
  }
  interface PageTables {
    version: number;
    tasks: Record<string, TaskEntry>;
    models: Record<string, ModelEntry>;
    kernels: Record<string, KernelEntry>;
    parameters: Record<string, Parameter>;
    multi_class: Record<string, string>;
    controls: Record<string, string>;
    presets: Record<string, PresetEntry>;
    requests: Record<string, Traits>;
    lives: Record<string, number>;
    views: Record<string, MenuEntry>;
    view_groups: Array<[string, Array<string>]>;
    lessons: Array<MenuEntry>;
    colors: Record<string, string>;
    classes: Array<ClassStyle>;
    no_class: string;
    strokes: Record<string, Stroke>;
    pins: Array<Stroke>;
    markers: Record<string, string>;
    marker_scales: Record<string, number>;
    limits: SceneLimits;
  }
  interface Parameter {
    symbol: string;
    meaning: string;
    low: number;
    high: number;
    log: boolean;
    step: number | null;
  }
  interface Part {
    name: string;
    size: number;
    use: "train" | "labels" | "test" | "test_labels" | null;
  }
  interface Pin {
    label: string;
    axes: Array<number>;
    curves: Array<Array<number>>;
    letter: string;
    look: number | null;
    figures: Figures | null;
  }
  interface PinFitRequest {
    op: "pin";
  }
  interface PinRow {
    letter: string;
    label: string;
    remark: string;
    cells: Array<string>;
    look: number | null;
    can_recall: boolean;
    current: boolean;
  }
  interface PinTable {
    kind: "PinTable";
    header: Array<string>;
    rows: Array<PinRow>;
  }
  interface Player {
    kind: "Player";
    option: string;
    label: string;
    value: number;
    last: number;
  }
  interface PointTable {
    kind: "PointTable";
    task: string;
    positive: number;
    tube: number;
    case_names: Array<string>;
    cases: Numbers;
    values: Record<string, Numbers> | null;
  }
  interface PresetEntry {
    title: string;
    credit: string;
    generated: boolean;
    featured: boolean;
    points: Array<Array<number>>;
  }
  interface Progress {
    kind: "Progress";
    label: string;
    share: number;
  }
  interface ProjectRequest {
    op: "project";
    across?: number | null;
    up?: number | null;
    features?: Array<number> | null;
    picture?: "slice" | "score" | null;
    anchor?: number | "means" | null;
    hold?: Array<number> | null;
    machine?: number | null;
  }
  interface Projection {
    across: number;
    up: number;
    features: Array<number>;
    picture: "slice" | "score";
    anchor: Array<number> | null;
    machine: number | null;
  }
  interface QueryForm {
    kind: "QueryForm";
  }
  interface QueryText {
    name: string;
    place: number;
    cells: Array<string>;
  }
  interface Recipe {
    name: string;
    n: number;
    noise: number;
    seed: number;
  }
  interface Refusal {
    asker: string;
    text: string;
  }
  interface RequestButtons {
    kind: "RequestButtons";
    choices: Array<[string, Record<string, any>]>;
  }
  interface RequestField {
    kind: "RequestField";
    option: string;
    value: string;
    request: Record<string, any>;
    field: string;
  }
  interface RequestMenu {
    kind: "RequestMenu";
    option: string;
    chosen: number;
    choices: Array<[string, Record<string, any>]>;
  }
  interface Requests {
    "act": ActRequest;
    "add": AddRequest;
    "ask": AskRequest;
    "cell": SetCellRequest;
    "chunk": ChunkRequest;
    "classes": SetClassesRequest;
    "clear": ClearRequest;
    "draw-pin": DrawPinRequest;
    "drop-test": DropTestRequest;
    "erase": EraseRequest;
    "export": ExportRequest;
    "file": OpenFileRequest;
    "flip": FlipRequest;
    "forget": ForgetRequest;
    "formula": TypeFormulaRequest;
    "frame": FrameRequest;
    "fresh-test": DrawTestRequest;
    "hold-out": HoldOutRequest;
    "label": SetLabelRequest;
    "learn": LearnRequest;
    "lesson": OpenLessonRequest;
    "move": MoveRequest;
    "open": OpenRequest;
    "options": SetOptionsRequest;
    "pin": PinFitRequest;
    "predict-file": OpenRowsToPredictRequest;
    "preset": LoadPresetRequest;
    "project": ProjectRequest;
    "qr": ShowCodeRequest;
    "resize": ResizeRequest;
    "restore": RestoreRequest;
    "role": SetRoleRequest;
    "set": SetRequest;
    "settle": SettleRequest;
    "shift": ShiftRequest;
    "split": SplitRequest;
    "start": StartRequest;
    "stretch": StretchRequest;
    "test-file": OpenTestFileRequest;
    "typed-option": TypeOptionRequest;
    "unpin": UnpinRequest;
    "view": ShowViewRequest;
    "weigh": WeighRequest;
    "window": SetWindowRequest;
  }
  interface ResizeRequest {
    op: "resize";
    width: number;
    height: number;
  }
  interface RestoreRequest {
    op: "restore";
    scene?: Record<string, any> | null;
    head?: number;
    tail?: number;
  }
  interface Rival {
    column: number;
    task: string;
    sentence: string;
  }
  interface RowValues {
    alpha: Numbers;
    f: Numbers;
    owner: Numbers;
    positives: Array<number>;
    machines: Array<string>;
    predicted?: Numbers;
  }
  interface Scene {
    data: Dataset;
    settings: Settings;
    projection: Projection;
    recipe: Recipe | null;
    source: Source | null;
    private: boolean;
    window: Array<number>;
    equal_axes: boolean;
    view: string;
    options: Record<string, any>;
    lesson: [string, number] | null;
    pins: Array<Pin>;
  }
  interface SceneLimits {
    points: number;
    cells: number;
    coordinate: number;
    weight: number;
    text: number;
    options: number;
    file: number;
    scene_file: number;
  }
  interface Scored {
    rows: number;
    digest: string;
    loss: number | null;
  }
  interface Sections {
    view: OpenView | null;
    lingering: Array<Mark>;
    offered: Array<string>;
    own: OwnKernel | null;
    lesson: LessonCard | null;
    points: Markers;
    flags: Numbers | null;
    values: RowValues | null;
    field: Outlines | null;
    status: Status;
  }
  interface Select {
    kind: "Select";
    option: string;
    label: string;
    value: any;
    choices: Array<[any, string]>;
  }
  interface SetCellRequest {
    op: "cell";
    index: number;
    column: number;
    value: number | string | null;
  }
  interface SetClassesRequest {
    op: "classes";
    count: number;
  }
  interface SetLabelRequest {
    op: "label";
    column: number;
    above?: number | string | null;
    positive?: string | null;
    negative?: string | null;
  }
  interface SetOptionsRequest {
    op: "options";
    values: Record<string, boolean | number | string | Array<number> | null>;
  }
  interface SetRequest {
    op: "set";
    values: Record<string, any>;
  }
  interface SetRoleRequest {
    op: "role";
    column: number;
    role: "label" | "feature" | "category" | "weight" | "unused";
  }
  interface SetWindowRequest {
    op: "window";
    window: Array<number>;
  }
  interface Settings {
    kernel: string;
    C: number;
    hard: boolean;
    sigma: number;
    degree: number;
    scale: number;
    coef0: number;
    standardize: boolean;
    model: string;
    nu: number;
    epsilon: number;
    multi_class: string;
    balanced: boolean;
    class_weights: Array<number>;
    map: string;
    min_max: boolean;
    fill_gaps: boolean;
  }
  interface SettingsMap {
    kind: "SettingsMap";
    title: string;
    caption: string;
    x: MapAxis;
    y: MapAxis;
    cells: Array<Array<MapCell>>;
    outlines: Array<Outline>;
    accent: string;
    stale: boolean;
  }
  interface SettleRequest {
    op: "settle";
  }
  interface ShiftRequest {
    op: "shift";
    by: Array<number>;
  }
  interface ShowCodeRequest {
    op: "qr";
    address: string;
    typed?: string;
    packed?: string | null;
  }
  interface ShowViewRequest {
    op: "view";
    view: string;
  }
  interface Slider {
    kind: "Slider";
    option: string;
    label: string;
    value: number;
    low: number;
    high: number;
    log: boolean;
    step: number | null;
  }
  interface Source {
    name: string;
    digest: string;
    parts: Array<Part>;
    sheet: string | null;
    sheets: Array<string>;
    encoding: string | null;
    rows: number;
    sample: number | null;
    test_sample: number | null;
    width: number | null;
    has_header: boolean;
    decimal: string | null;
    by_column: boolean;
    reasons: Array<[number, string]>;
    notes: Array<string>;
    rival: Rival | null;
  }
  interface Space {
    kind: "Space";
    title: string;
    description: string;
    axes: Array<string>;
    proportions: Array<number>;
    ticks: Array<[number, string]>;
    spots: Numbers;
    points: Numbers;
    labels: Numbers;
    status: Numbers;
    surface: Numbers;
    sides: Array<number>;
    plane: Array<number> | null;
    levels: Array<number>;
    region: Numbers;
    cut: Numbers;
  }
  interface SplitRequest {
    op: "split";
    fraction?: number;
    seed?: number;
  }
  interface StartRequest {
    op: "start";
    link?: string;
  }
  interface Status {
    state: string;
    tone: string;
    message: string;
    facts: Array<Array<string>>;
    details: Array<Array<string>>;
    model: string;
    task: string;
    epsilon: number | null;
    points: number;
    classes: number;
    features: number;
    machines: Array<string>;
    support: number;
    weighted: boolean;
    errors: number;
    test_points: number;
    test_errors: number;
    axes: Array<string | null>;
    equation: string;
    label: string;
    caption: string;
    suggest_scaling: boolean;
  }
  interface Step {
    op: string;
    gesture?: string | number | null;
    refused?: boolean;
    patch: Array<Array<any>>;
  }
  interface StretchRequest {
    op: "stretch";
    by: Array<number>;
  }
  interface Stroke {
    label: string;
    color: string;
    width: number;
    dash: Array<number>;
  }
  interface Table {
    kind: "Table";
    header: Array<string>;
    rows: Array<Array<string>>;
    points: Numbers | null;
    stale: boolean;
  }
  interface TaskEntry {
    title: string;
    has_classes: boolean;
    has_target: boolean;
    supervised: boolean;
    value_name: string;
    legend: Record<string, string>;
  }
  interface TestFileButton {
    kind: "TestFileButton";
    label: string;
  }
  interface Toggle {
    kind: "Toggle";
    option: string;
    label: string;
    value: boolean;
  }
  interface TooMany {
    text: string;
    field: string;
    room: number;
  }
  interface Traits {
    merges: boolean;
    undo_step: boolean;
    replayed: boolean;
    quiet: boolean;
    reads_file: boolean;
    ends: number | null;
    renumbers: boolean;
  }
  interface TypeFormulaRequest {
    op: "formula";
    kind: "kernel" | "map";
    text: string;
  }
  interface TypeOptionRequest {
    op: "typed-option";
    name: string;
    text: string;
  }
  interface UnpinRequest {
    op: "unpin";
    index: number;
  }
  interface WeighRequest {
    op: "weigh";
    index: number;
    weight: number | string;
  }
}
