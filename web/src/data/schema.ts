// The JSON that src/html writes. Times are seconds from the start of second 0.

export interface Measure {
  name: string;
  /** Weights are nanoseconds; otherwise they count events. */
  isTime: boolean;
  isWaiting: boolean;
  /** Its load is time: the weights, or else an estimate from the sampling rate. */
  loadIsTime: boolean;
  /** Each function's weight with its callees, where the trees are too small to tell. */
  totals?: number[];
}

export interface Thread {
  pid: number;
  tid: number;
  name: string;
  process: string;
}

export interface Figures {
  min: number;
  mean: number;
  max: number;
}

/** Readings as columns. `min` and `max` exist where several were merged into one. */
export interface Points {
  begin: number[];
  end: number[];
  mean: number[];
  min?: number[];
  max?: number[];
}

export interface Series {
  name: string;
  unit: string;
  /** Empty for a CPU counter. */
  device: string;
  figures: Figures;
  points: Points;
}

export interface Spans {
  device: string;
  labels: string[];
  begin: number[];
  end: number[];
  label: number[];
}

export interface IdleCause {
  function: number;
  isWaiting: boolean;
  /** The system function in which it waited. */
  waitsIn: string;
  idleShare: number;
  busyShare: number;
  standsOut: boolean;
}

export interface Gpu {
  device: string;
  resolution: number;
  idle: number;
  busy: number;
  unknown: number;
  /** The busiest engine, in percent. */
  load: Points;
  stretches: { begin: number[]; end: number[] };
  /** In rank order. They are the keys of the idle cells. */
  causes: IdleCause[];
  notes: string[];
}

export interface Run {
  title: string;
  facts: { name: string; text: string }[];
  verdict: string[];
  /** How each file was lined up with the recording. */
  alignments: string[];
  length: number;
  /** 0 without a recording, and for one without times. */
  recordingLength: number;
  hasStacks: boolean;
  embedsSource: boolean;
  measures: Measure[];
  threads: Thread[];
  modules: { name: string; isKernel: boolean }[];
  functions: { name: string[]; module: number[]; isInlined: number[] };
  /** The function that stands for the calls that were too rare to keep in a tree. */
  rareCalls: number;
  /** The functions whose code is in the page, hottest first. */
  listed: number[];
  series: Series[];
  spans: Spans[];
  idleBelow: number;
  gpus: Gpu[];
}

export interface Instruction {
  address: string;
  text: string;
  /** An index into the listing's `lines`. */
  line?: number;
  /** The instruction that it jumps to. */
  target?: number;
  /** With a sign before them where the hardware's cycle counter stopped. */
  ipc?: string;
  cycles?: string;
}

export interface SourceLine {
  file: number;
  number: number;
  text?: string;
}

export interface Listing {
  /** The key of its first instruction in the code cells. */
  firstKey: number;
  notes: string[];
  ipc?: string;
  files: string[];
  lines: SourceLine[];
  instructions: Instruction[];
}
