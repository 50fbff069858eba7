// Call paths as a tree in preorder. Node 0 is the root and has no function; the nodes below a node
// follow it, up to `end[node]`.

import { NumberReader } from "./parts";

export class CallTree {
  readonly parent: Uint32Array;
  readonly end: Uint32Array;
  readonly functionOf: Uint32Array;
  /** 1 where no node above has the same function, so that recursion counts once. */
  readonly isOutermost: Uint8Array;

  constructor(bytes: Uint8Array, functionCount: number) {
    const reader = new NumberReader(bytes);
    const size = reader.next();
    this.parent = new Uint32Array(size);
    this.end = new Uint32Array(size).fill(size);
    this.functionOf = new Uint32Array(size);
    this.isOutermost = new Uint8Array(size);
    for (let node = 1; node < size; node++) this.functionOf[node] = reader.next();

    const onPath = new Uint32Array(functionCount);
    for (let node = 1; node < size; node++) {
      let parent = node - 1;
      for (let climbs = reader.next(); climbs > 0; climbs--) {
        this.end[parent] = node;
        onPath[this.functionOf[parent]]--;
        parent = this.parent[parent];
      }
      this.parent[node] = parent;
      this.isOutermost[node] = onPath[this.functionOf[node]]++ ? 0 : 1;
    }
  }

  get size(): number {
    return this.parent.length;
  }

  children(node: number): number[] {
    const found = [];
    for (let child = node + 1; child < this.end[node]; child = this.end[child]) found.push(child);
    return found;
  }

  /** From the first level down to `node`. */
  path(node: number): number[] {
    const nodes = [];
    for (; node > 0; node = this.parent[node]) nodes.push(node);
    return nodes.reverse();
  }

  /** For each node, the first function on its path that is not inlined. */
  firstRealFunctions(isInlined: number[]): Uint32Array {
    const first = new Uint32Array(this.size);
    for (let node = 1; node < this.size; node++) {
      const above = first[this.parent[node]];
      first[node] = this.parent[node] && !isInlined[above] ? above : this.functionOf[node];
    }
    return first;
  }

  /** Each node's own amount plus that of all below it. */
  accumulate(own: Float64Array): Float64Array {
    const total = own.slice();
    for (let node = this.size - 1; node > 0; node--) total[this.parent[node]] += total[node];
    return total;
  }

  sumByFunction(total: Float64Array, functionCount: number): Float64Array {
    const sums = new Float64Array(functionCount);
    for (let node = 1; node < this.size; node++) {
      if (this.isOutermost[node]) sums[this.functionOf[node]] += total[node];
    }
    return sums;
  }

  /** The weight of the paths in which each other function comes right above or below `fn`. */
  neighbours(total: Float64Array, fn: number, side: "above" | "below"): Map<number, number> {
    const weights = new Map<number, number>();
    const countedUntil = new Map<number, number>();
    for (let node = 1; node < this.size; node++) {
      if (!total[node] || !this.parent[node]) continue;
      const upper = this.functionOf[this.parent[node]];
      const lower = this.functionOf[node];
      if ((side === "above" ? lower : upper) !== fn) continue;
      const other = side === "above" ? upper : lower;
      if (node < (countedUntil.get(other) ?? 0)) continue;
      countedUntil.set(other, this.end[node]);
      weights.set(other, (weights.get(other) ?? 0) + total[node]);
    }
    return weights;
  }
}
