// The profile as `crates/report/src/html` writes it into the page, and what the user has chosen.

import type { Costs } from './costs.js';
import type { Palette } from './palette.js';
import type { Samples } from './samples.js';

/** `samples`, `nanoseconds`, `events`, `bytes`, or the word of another tool's file. */
export type Unit = string;
export type Kind = 'root' | 'program' | 'library' | 'kernel' | 'jit' | 'runtime' | 'marker';
export type Verdict = 'slower' | 'faster' | 'grew' | 'shrank' | 'noise' | 'untested';

export interface Page {
  title: string;
  /** If the page holds only a part of what was recorded: which part, and the words that chose it. */
  scope: string | null;
  narrowing: string | null;
  runs: Run[];
  warnings: string[];
  events: Measure[];
  /** `problem` says why the file gave no source lines. */
  images: { path: string; problem?: string }[];
  /** The functions, in the order of their names. */
  functions: PageFunction[];
  /** A site is one line of a function. Line 0 means that the line is unknown. */
  sites: { functions: number[]; files: number[]; lines: number[] };
  /** The tree of stacks, in preorder. Each root is a program, whose first child is `[hidden]`. */
  frames: { depths: number[]; sites: number[] };
  /** `null` if the source was left out. */
  files: SourceFile[] | null;
  /** How many lines `files` holds to either side of a hot one. */
  context: number;
  /** A task is a set of labels. The tasks of a comparison's first profile come first. */
  taskCount: number;
  firstTaskAfter: number;
  facets: Facet[];
  timeline: Span | null;
  timings: Timings | null;
}

export interface Named {
  name: string;
  /** Ever shorter forms of the name. */
  shorter?: string[];
  /** The other names of the same code. */
  aliases?: string[];
}

export interface PageFunction extends Named {
  image: number | null;
  kind: Kind;
  /** Whether the name stands for many functions. */
  vague: boolean;
  /** Whether the function has more aliases than those listed. */
  aliasesCut?: boolean;
}

export interface Run {
  role: string;
  target: string;
  started: number;
  durationNs: number;
  /** The part of a history that the run stands for, shown instead of its start and duration. */
  range: string | null;
  host: string;
  cpu: string;
  kernel: string;
}

/** An event, with its samples. */
export interface Measure {
  name: string;
  description: string;
  unit: Unit;
  hasStacks: boolean;
  isDefault: boolean;
  /** Whether each row is an amount, such as live memory, that held from its task's time to its end. */
  isLevel: boolean;
  /** The samples, as parallel arrays. */
  rows: { frames: number[]; tasks: number[]; values: number[] };
  comparison: Comparison | null;
}

export interface Comparison {
  /** The cost that was judged. */
  cost: 'self' | 'total';
  /** The side whose period is unknown, and which is scaled to the other's total. */
  scaled: 'before' | 'after' | null;
  /** The functions that were tested, and what is said of any other. */
  changes: { fn: number; verdict: Verdict; summary: string }[];
  untested: string;
}

/** One way in which tasks differ. A task may be in any number of its choices. */
export interface Facet {
  key: string;
  name: string;
  choices: { value: string; text: string; tasks: number[] }[];
}

/** A stretch of time in milliseconds, up to but not including `to`. */
export interface Range {
  from: number;
  to: number;
}

/** The time that the page covers. In a comparison its clock is that of the second profile. */
export interface Span extends Range {
  slice: number;
  /** What was added to the times of the first profile. */
  beforeShift: number;
  /** The start of each task's slice. */
  times: (number | null)[];
  /** For each task that holds a past state of a level: when that state ended. */
  ends: Record<number, number>;
  /** A clock for each profile, if they are histories. */
  clocks: Clock[] | null;
}

/** Where the timeline of a history lies on the clock. Times are milliseconds on the timeline. */
export interface Clock {
  /** The range that was asked for. The first and the last slice may reach beyond it. */
  since: number | null;
  until: number | null;
  /** The start of the timeline, since the epoch. */
  origin: number;
  /** The offsets from UTC of the zone in which the page was written. */
  offsets: { from: number; seconds: number; name: string }[];
  /** When each host was being recorded, in order. */
  hosts: { name: string; spans: [from: number, to: number, lost: number][] }[];
}

export interface SourceFile {
  path: string;
  remark: string;
  lines: Record<number, string>;
}

export interface Timings {
  /** `origin` tells apart the functions of one name. */
  names: (Named & { origin: string })[];
  functions: Timing[];
  /** The tree of call paths, in preorder. */
  paths: Timing[];
  slowest: { name: number; thread: string; duration: number }[];
  /** What the probes add to a call, if that was measured. */
  probeNs: number | null;
}

/** Times are in nanoseconds, and `null` where no call was completed. */
export interface Timing {
  name: number;
  depth: number;
  /** `null` in a row that only leads to others, such as `[pruned]`. */
  calls: number | null;
  total: number | null;
  own: number | null;
  mean: number | null;
  min: number | null;
  median: number | null;
  p99: number | null;
  max: number | null;
  unmatched: number;
  histogram: [from: number, below: number, calls: number][];
}

/** What `crates/report/src/svg_stacks.rs` writes into a flame graph. */
export interface SvgStacks {
  names: (Named & { isProgram?: boolean })[];
  /** The name of each drawn frame but the first, which holds everything. */
  drawnNames: number[];
  /** This array and the next two describe every frame but the first, drawn or not, in preorder. */
  frameNames: number[];
  depths: number[];
  totals: number[];
}

export interface Cost {
  own: number;
  total: number;
}

/** Which tasks count. */
export interface TaskFilter {
  /** Whether the first profile of a comparison is shown. */
  before: boolean;
  /** For each facet one of its choices, or `null` for all. */
  choices: (number | null)[];
  range: Range | null;
}

/** All that the user has chosen. The URL's fragment holds it, and every pane is drawn from it. */
export interface State extends TaskFilter {
  tab: 'samples' | 'timings';
  event: number;
  /** The function through which every stack must pass. */
  focus: number | null;
  /** The functions whose frames are taken out. */
  hidden: number[];
  inverted: boolean;
  /** The functions on the way to the box that fills the flame graph. */
  zoom: number[];
  selected: number | null;
  search: string;
  /** The selected row of the timed functions, followed by the call paths. */
  timedRow: number;
  /** The pane that has the window to itself. */
  maximised: string | null;
}

export interface Search {
  /** Whether each function matches; `null` if there is nothing to search for. */
  matches: boolean[] | null;
  /** What is wrong with a regular expression. */
  problem: string;
}

/** A state, with all that follows from it. What has not changed keeps its identity. */
export interface View extends State, Search {
  page: Page;
  measure: Measure;
  samples: Samples;
  costs: Costs;
  /** The side of a comparison that is not shown. */
  other: Costs | null;
  palette: Palette;
}

/** Changes the state. Successive changes with one `gesture`, such as typing, are undone as one. */
export type Go = (change: Partial<State>, gesture?: string) => void;
