// Types that all modules share. The API's own are generated from its schema by `npm run types`.

type Schemas = import("../../.cache/api.js").components["schemas"];
type Catalog = Schemas["Catalog"];
type FitResult = Schemas["FitResult"];
type CvResult = Schemas["CvResult"];
type BiasVarResult = Schemas["BiasVarResult"];
type PathResult = Schemas["PathResult"];
type TrainResult = Schemas["TrainResult"];
type DiagnoseResult = Schemas["DiagnoseResult"];
type Note = Schemas["Note"];
type Problem = Schemas["Problem"];
type Scene = Omit<Schemas["CvPicture"], "folds" | "curves" | "refit">;
type Curve = (number | null)[];
type Span = [number, number];
type Store = import("./state/store.js").Store;

/** A block of settings, named as in the API. A setting that is left out has its default. */
type Block = Record<string, any>;

/** Everything that a link restores. */
interface State {
  data: Block;
  model: Block;
  split: Block;
  /** `over` and `values`, and the `models` to compare. */
  sweep: Block;
  /** `folds` and `seed`. */
  cv: Block;
  /** `resamples`, `seed` and `aim`. */
  biasvar: Block;
  /** How things are shown. Any key is kept. */
  view: Block;
}

/** New values by path, such as {"model.degree": 3}. `undefined` removes a setting. */
type Changes = Record<string, unknown>;

/** What the last fit told about the data and the model's defaults. */
interface Facts {
  task: FitResult["task"];
  inputs: number;
  /** The names of the inputs. */
  names: string[];
  terms: number;
  /** Whether curves or surfaces can be drawn. */
  drawable: boolean;
  /** The rows that are not test rows. */
  rows: number;
  /** An error below this reads as 0. */
  roundOff: number;
  model: Block;
  /** How many folds cross-validation took. */
  folds?: number;
  /** By path, values that a chart shows and a slider should therefore reach. */
  spans?: Record<string, Span>;
}

/** One request. A figure is drawn without an optional one that fails. */
interface Ask {
  endpoint: string;
  body: Block;
  optional?: boolean;
}
type Asks = Record<string, Ask | undefined>;

/** The colours, and the room, that a figure is drawn with. */
interface Look {
  color: Record<string, string>;
  font: string;
  /** Multiplies sizes of type and marks. */
  scale: number;
  /** Multiplies widths of lines. */
  stroke: number;
  width: number;
  height: number;
  /** During a drag, the ranges that the axes keep. */
  held?: { x: Span; y: Span };
}

type Trace = Record<string, any>;
type Layout = Record<string, any>;
type Cell = string | number | null;

interface Table {
  columns: string[];
  rows: Cell[][];
}

/** A button beside a figure. With `pressed` it is a switch. */
interface Action {
  label: string;
  changes: Changes;
  pressed?: boolean;
  help?: string;
}

/** A slider under a figure, which sets `path` to one of `values`. */
interface Scrub {
  label: string;
  path: string;
  values: number[];
  index: number;
  playable?: boolean;
}

interface Drawing {
  traces: Trace[];
  layout: Layout;
  /** One sentence on what the numbers show. */
  summary: string;
  table: () => Table;
  /** The current setting, as a vertical line that moves without a redraw. `low` puts its label at the foot. */
  marker?: { x: number; label: string; low?: boolean };
  actions?: Action[];
  scrub?: Scrub;
  /** What a click on the chart sets. `reach` is the size of a fingertip along y, in y's units. */
  pick?: (at: { x: number; y: number; reach: number }) => Changes;
  /** Shown in place of an empty chart. */
  empty?: string;
}

/** Two pure functions: from a state to requests, and from their answers to a drawing. */
interface Figure<Answers = any> {
  title: string;
  /** A word or two for a tab. */
  label: string;
  /** Whether the figure has a meaning in this state. By default it always has. */
  suits?: (state: State, facts: Facts) => boolean;
  needs: (state: State) => Asks;
  draw: (answers: Answers, state: State, look: Look, facts: Facts) => Drawing;
}

/** A control's element, and how it catches up with the store. */
interface Control {
  element: HTMLElement;
  update: () => void;
}

declare const Plotly: {
  react(element: HTMLElement, traces: Trace[], layout: Layout, config: object): Promise<unknown>;
  toImage(
    figure: { data: Trace[]; layout: Layout; config?: object },
    options: object,
  ): Promise<string>;
};
