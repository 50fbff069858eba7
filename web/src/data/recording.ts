// Everything that the page knows, decoded. A track is one thread under one measure.

import { CallTree } from "./call_tree";
import { Cells } from "./cells";
import { readJsonPart, readPart } from "./parts";
import type { Listing, Run } from "./schema";

/** The stacks in one direction. The cells' keys are the tree's nodes. */
export interface Calls {
  tree: CallTree;
  cells: Cells;
}

/** All processes of one name. */
export interface Process {
  name: string;
  threads: number[];
  pids: Set<number>;
  weight: number;
}

export interface Recording {
  run: Run;
  /** From each thread's entry to the sampled function, and the reverse. */
  down: Calls;
  up: Calls;
  /** By node of `up`: the real function in which its samples were taken. */
  sampledFunctions: Uint32Array;
  /** Nanoseconds where time is known, else events; in buckets that may be finer. No keys. */
  load: Cells;
  /** The keys are instructions. */
  code: Cells;
  /** The tracks are GPUs and the keys are causes. */
  idle: Cells;
  /** For each of `run.listed`. */
  listings: Listing[];
  /** By measure and thread. Unlike `load`, they hold what samples stand for off the axis. */
  threadWeights: Float64Array[];
  /** Heaviest first. */
  processes: Process[];
  processOfThread: Uint32Array;
}

export function threadOfTrack(run: Run, track: number): number {
  return Math.floor(track / run.measures.length);
}

export function measureOfTrack(run: Run, track: number): number {
  return track % run.measures.length;
}

function weighThreads(run: Run, cells: Cells): Float64Array[] {
  const weights = run.measures.map(() => new Float64Array(run.threads.length));
  cells.track.forEach((track, group) => {
    weights[measureOfTrack(run, track)][threadOfTrack(run, track)] += cells.groups.weight[group];
  });
  return weights;
}

function groupProcesses(run: Run, weights: Float64Array): Process[] {
  const byName = new Map<string, Process>();
  run.threads.forEach(({ process: name, pid }, thread) => {
    const process: Process = byName.get(name) ?? { name, threads: [], pids: new Set(), weight: 0 };
    byName.set(name, process);
    process.threads.push(thread);
    process.pids.add(pid);
    process.weight += weights[thread];
  });
  for (const { threads } of byName.values()) threads.sort((a, b) => weights[b] - weights[a]);
  return [...byName.values()].sort((a, b) => b.weight - a.weight);
}

export async function loadRecording(run: Run): Promise<Recording> {
  const readCells = async (name: string) => new Cells(await readPart(`${name}-cells`));
  const readCalls = async (name: string): Promise<Calls> => {
    const [tree, cells] = await Promise.all([readPart(`${name}-tree`), readCells(name)]);
    return { tree: new CallTree(tree, run.functions.name.length), cells };
  };
  const [down, up, load, code, idle, listings] = await Promise.all([
    readCalls("down"),
    readCalls("up"),
    readCells("load"),
    readCells("code"),
    readCells("idle"),
    readJsonPart<Listing[]>("listings"),
  ]);
  const threadWeights = weighThreads(run, down.cells);
  const processes = groupProcesses(run, threadWeights[0]);
  const processOfThread = new Uint32Array(run.threads.length);
  processes.forEach(({ threads }, rank) => threads.forEach((at) => (processOfThread[at] = rank)));
  return {
    run,
    down,
    up,
    sampledFunctions: up.tree.firstRealFunctions(run.functions.isInlined),
    load,
    code,
    idle,
    listings,
    threadWeights,
    processes,
    processOfThread,
  };
}
