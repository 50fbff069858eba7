// The load of a set of threads over time.

import type { Cells } from "../data/cells";
import { firstIndex, type Range } from "../data/range";
import { measureOfTrack, type Recording, threadOfTrack } from "../data/recording";
import type { Measure } from "../data/schema";
import { duration, figure } from "../ui/format";
import { Columns, type Plot } from "./plots";

/** For each thread, its groups in the load cells under one measure. */
export function groupsByThread({ run, load }: Recording, measure: number): number[][] {
  const groups = run.threads.map((): number[] => []);
  load.track.forEach((track, group) => {
    if (measureOfTrack(run, track) === measure) groups[threadOfTrack(run, track)].push(group);
  });
  return groups;
}

export function loadText(measure: Measure, rate: number): string {
  if (!measure.loadIsTime) return `${figure(rate * 1e9)} a second`;
  return `${rate.toFixed(2)} ${measure.isWaiting ? "threads" : "CPUs"}`;
}

/** A rate is weight for each nanosecond, and so a number of threads where weight is time. */
export class Load {
  private readonly groups: Uint32Array;

  constructor(
    private readonly cells: Cells,
    readonly measure: Measure,
    groups: number[][],
  ) {
    this.groups = new Uint32Array(groups.reduce((count, some) => count + some.length, 0));
    let filled = 0;
    for (const some of groups) {
      this.groups.set(some, filled);
      filled += some.length;
    }
    this.groups.sort();
  }

  /** The least rate that fills a plot. */
  get fullScale(): number {
    return this.measure.loadIsTime ? 1 : Number.MIN_VALUE;
  }

  private forEach(range: Range, visit: (begin: number, weight: number) => void): void {
    const { groups, cells } = this;
    const beginOf = (at: number) => cells.bucket[groups[at]] * cells.step;
    let at = firstIndex(groups.length, (index) => beginOf(index) + cells.step > range.from + 1e-9);
    for (; at < groups.length && beginOf(at) < range.to; at++) {
      visit(beginOf(at), cells.groups.weight[groups[at]]);
    }
  }

  rates(plot: Plot): Float64Array {
    const { step } = this.cells;
    const columns = new Columns(plot);
    this.forEach(plot.range, (begin, weight) =>
      columns.add(begin, begin + step, weight / step / 1e9),
    );
    return columns.sum;
  }

  private weightWithin(range: Range): number {
    let sum = 0;
    this.forEach(range, (_, weight) => (sum += weight));
    return sum;
  }

  textAt(time: number): string {
    const weight = this.weightWithin({ from: time, to: time + 1e-9 });
    return loadText(this.measure, weight / this.cells.step / 1e9);
  }

  /** `weight` is that of its samples. */
  totalText(weight: number): string {
    if (this.measure.isTime) return duration(weight / 1e9);
    if (!this.measure.loadIsTime) return figure(weight);
    return "≈ " + duration(this.weightWithin({ from: 0, to: Infinity }) / 1e9);
  }
}
