/** Seconds, without the end. */
export interface Range {
  from: number;
  to: number;
}

export function overlap(range: Range, begin: number, end: number): number {
  return Math.max(0, Math.min(range.to, end) - Math.max(range.from, begin));
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

/** The first index below `count` that passes a test which fails for all earlier ones. */
export function firstIndex(count: number, passes: (index: number) => boolean): number {
  let low = 0;
  for (let high = count; low < high; ) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Visits those of some ordered, disjoint intervals that reach into a range. */
export function forEachWithin(
  intervals: { begin: number[]; end: number[] },
  range: Range,
  visit: (index: number) => void,
): void {
  const { begin, end } = intervals;
  let index = firstIndex(end.length, (at) => end[at] > range.from);
  for (; index < begin.length && begin[index] < range.to; index++) visit(index);
}
