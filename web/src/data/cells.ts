// Weight by time bucket, track and key, as src/html/encoding.h lays it out. A group is the cells of
// one bucket and track; groups are in order of time.

import { NumberReader } from "./parts";
import { firstIndex, type Range } from "./range";

export interface Sums {
  weight: Float64Array;
  samples: Float64Array;
}

export function emptySums(size: number): Sums {
  return { weight: new Float64Array(size), samples: new Float64Array(size) };
}

export class Cells {
  /** Seconds in a bucket. */
  readonly step: number;
  readonly bucket: Uint32Array;
  readonly track: Uint32Array;
  readonly groups: Sums;
  private readonly firstCell: Uint32Array;
  private readonly key: Uint32Array;
  private readonly samples: Uint32Array;
  private readonly weight: Float64Array;

  constructor(bytes: Uint8Array) {
    const reader = new NumberReader(bytes);
    this.step = reader.next() / 1e9;
    const groupCount = reader.next();
    this.bucket = new Uint32Array(groupCount);
    this.track = new Uint32Array(groupCount);
    this.firstCell = new Uint32Array(groupCount + 1);
    this.groups = emptySums(groupCount);
    for (let group = 0, bucket = 0; group < groupCount; group++) {
      this.bucket[group] = bucket += reader.next();
      this.track[group] = reader.next();
      this.firstCell[group + 1] = this.firstCell[group] + reader.next();
    }
    const cellCount = this.firstCell[groupCount];
    this.key = new Uint32Array(cellCount);
    this.samples = new Uint32Array(cellCount);
    this.weight = new Float64Array(cellCount);
    this.readCells(reader);
  }

  private readCells(reader: NumberReader): void {
    const { firstCell, key, samples, weight, groups } = this;
    for (let group = 0; group < this.track.length; group++) {
      for (let cell = firstCell[group], last = 0; cell < firstCell[group + 1]; cell++) {
        key[cell] = last += reader.next();
      }
    }
    for (let cell = 0; cell < key.length; cell++) samples[cell] = reader.next();
    for (let group = 0, period = 0; group < this.track.length; group++) {
      period += reader.nextSigned();
      for (let cell = firstCell[group]; cell < firstCell[group + 1]; cell++) {
        weight[cell] = samples[cell] * period + reader.nextSigned();
        groups.weight[group] += weight[cell];
        groups.samples[group] += samples[cell];
      }
    }
  }

  /** The nearest range of whole buckets. */
  snap(range: Range): Range {
    const first = Math.round(range.from / this.step);
    const end = Math.max(first + 1, Math.round(range.to / this.step));
    const edge = (bucket: number) => Number((bucket * this.step).toFixed(9));
    return { from: edge(first), to: edge(end) };
  }

  forEachGroup(range: Range | undefined, visit: (group: number) => void): void {
    const { bucket, step } = this;
    const groupAt = (time: number) =>
      firstIndex(bucket.length, (group) => bucket[group] >= Math.round(time / step));
    const snapped = range && this.snap(range);
    const end = snapped ? groupAt(snapped.to) : bucket.length;
    for (let group = snapped ? groupAt(snapped.from) : 0; group < end; group++) visit(group);
  }

  /** Adds each cell of a group to the row `rowOf[key]`, or else to the row of its key. */
  addGroup(group: number, sums: Sums, rowOf?: Uint32Array): void {
    const { key, weight, samples } = this;
    for (let cell = this.firstCell[group], end = this.firstCell[group + 1]; cell < end; cell++) {
      const row = rowOf ? rowOf[key[cell]] : key[cell];
      sums.weight[row] += weight[cell];
      sums.samples[row] += samples[cell];
    }
  }
}
