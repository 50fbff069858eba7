// The samples that pass a filter, summed on demand.

import { type Cells, emptySums, type Sums } from "./cells";
import type { Range } from "./range";
import { type Calls, type Recording, threadOfTrack } from "./recording";
import type { Measure } from "./schema";

export interface Filter {
  measure: number;
  range?: Range;
  process?: string;
  tid?: number;
}

export interface Amount {
  weight: number;
  samples: number;
}

export interface TreeWeights {
  own: Float64Array;
  total: Float64Array;
}

export class Selection {
  private readonly passes: Uint8Array;
  private readonly trees = new Map<Calls, TreeWeights>();
  private selves?: Sums;

  constructor(
    readonly recording: Recording,
    readonly filter: Filter,
  ) {
    const { threads, measures } = recording.run;
    const { process, tid, measure } = filter;
    // People also know a process by the name of one of its threads.
    const isProcess = threads.some((thread) => thread.process === process);
    this.passes = new Uint8Array(threads.length * measures.length);
    threads.forEach((thread, index) => {
      if (process !== undefined && process !== (isProcess ? thread.process : thread.name)) return;
      if (tid === undefined || tid === thread.tid)
        this.passes[index * measures.length + measure] = 1;
    });
  }

  with(change: Partial<Filter>): Selection {
    return new Selection(this.recording, { ...this.filter, ...change });
  }

  get measure(): Measure {
    return this.recording.run.measures[this.filter.measure];
  }

  get isEverything(): boolean {
    const { range, process, tid } = this.filter;
    return !range && process === undefined && tid === undefined;
  }

  forEachGroup(cells: Cells, visit: (group: number) => void, range = this.filter.range): void {
    cells.forEachGroup(range, (group) => {
      if (this.passes[cells.track[group]]) visit(group);
    });
  }

  sum(cells: Cells, size: number, rowOf?: Uint32Array): Sums {
    const sums = emptySums(size);
    this.forEachGroup(cells, (group) => cells.addGroup(group, sums, rowOf));
    return sums;
  }

  /** By the processes' ranks in the recording; heaviest first. */
  byProcess(range = this.filter.range): (Amount & { rank: number })[] {
    const { run, up, processOfThread } = this.recording;
    const rows = new Map<number, Amount & { rank: number }>();
    const add = (group: number) => {
      const rank = processOfThread[threadOfTrack(run, up.cells.track[group])];
      const row = rows.get(rank) ?? { rank, weight: 0, samples: 0 };
      rows.set(rank, row);
      row.weight += up.cells.groups.weight[group];
      row.samples += up.cells.groups.samples[group];
    };
    this.forEachGroup(up.cells, add, range);
    return [...rows.values()].sort((a, b) => b.weight - a.weight);
  }

  total(): Amount {
    return sumAmounts(this.byProcess());
  }

  /** By the real function in which the samples were taken. */
  self(): Sums {
    const { up, run, sampledFunctions } = this.recording;
    return (this.selves ??= this.sum(up.cells, run.functions.name.length, sampledFunctions));
  }

  weigh(calls: Calls): TreeWeights {
    let weights = this.trees.get(calls);
    if (!weights) {
      const own = this.sum(calls.cells, calls.tree.size).weight;
      this.trees.set(calls, (weights = { own, total: calls.tree.accumulate(own) }));
    }
    return weights;
  }
}

export function sumAmounts(amounts: Amount[]): Amount {
  return amounts.reduce(
    (sum, each) => ({ weight: sum.weight + each.weight, samples: sum.samples + each.samples }),
    { weight: 0, samples: 0 },
  );
}

/** The indexes of the weights above zero, heaviest first. */
export function ranked(weights: Float64Array): number[] {
  const indexes = [];
  for (let index = 0; index < weights.length; index++) if (weights[index] > 0) indexes.push(index);
  return indexes.sort((a, b) => weights[b] - weights[a]);
}
