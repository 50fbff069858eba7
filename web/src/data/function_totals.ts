// A function's weight with its callees. Where rare calls were folded, each tree sees only a part of
// that weight: the larger part is then a lower bound, and is shown as one.

import type { Calls } from "./recording";
import type { Selection } from "./selection";

export interface Totals {
  weight: Float64Array;
  isExact(fn: number): boolean;
}

function seenIn(selection: Selection, calls: Calls): Float64Array {
  const count = selection.recording.run.functions.name.length;
  return calls.tree.sumByFunction(selection.weigh(calls).total, count);
}

export function functionTotals(selection: Selection, everything: Selection): Totals {
  const { down, up, run } = selection.recording;
  const exact = selection.measure.totals;
  if (exact && selection.isEverything) {
    return { weight: Float64Array.from(exact), isExact: () => true };
  }
  const fromRoots = seenIn(selection, down);
  const isFolded = fromRoots[run.rareCalls] > 0;
  if (!exact || !isFolded) return { weight: fromRoots, isExact: () => true };

  const fromLeaves = seenIn(selection, up);
  const seenInAll = [seenIn(everything, down), seenIn(everything, up)];
  return {
    weight: fromRoots.map((weight, fn) => Math.max(weight, fromLeaves[fn])),
    isExact: (fn) => seenInAll.some((seen) => seen[fn] === exact[fn]),
  };
}

/** Heaviest first, and without the stand-in for rare calls. */
export function neighboursOf(
  selection: Selection,
  fn: number,
  kind: "callers" | "callees",
): [number, number][] {
  const { down, up, run } = selection.recording;
  const [inDown, inUp] =
    kind === "callers" ? (["above", "below"] as const) : (["below", "above"] as const);
  const weights = down.tree.neighbours(selection.weigh(down).total, fn, inDown);
  if (selection.measure.totals) {
    for (const [other, weight] of up.tree.neighbours(selection.weigh(up).total, fn, inUp)) {
      weights.set(other, Math.max(weight, weights.get(other) ?? 0));
    }
  }
  weights.delete(run.rareCalls);
  return [...weights].sort((a, b) => b[1] - a[1]);
}
