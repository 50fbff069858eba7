// What src/html/diff_page.cpp writes.

/** Means over each side's runs, half the interval's width, and 1 if noise cannot explain it. */
export type Change = [before: number, after: number, margin: number, isReal: number];

export interface Diff {
  title: string;
  event: string;
  isTime: boolean;
  notes: string[];
  whole: Change;
  /** By self cost, with the real changes first. */
  rows: { name: string; module: string; self: Change }[];
  otherRows: number;
  functions: { name: string; module: string }[];
  /** For each node of the part "diff-tree". */
  total: Change[];
  self: Change[];
}
