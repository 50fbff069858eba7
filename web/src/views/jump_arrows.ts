// The arrows beside a listing, from each jump to its target.

import type { Instruction } from "../data/schema";
import { svg } from "../ui/dom";

const laneWidth = 6;
const mostLanes = 9;

interface Jump {
  from: number;
  to: number;
  lane: number;
}

/** Short jumps take the inner lanes. Those that find no free lane share the outermost. */
function assignLanes(instructions: Instruction[]): Jump[] {
  const jumps = instructions.flatMap(({ target }, from) =>
    target === undefined ? [] : [{ from, to: target, lane: 0 }],
  );
  jumps.sort((a, b) => Math.abs(a.to - a.from) - Math.abs(b.to - b.from));
  const taken = new Uint16Array(instructions.length);
  for (const jump of jumps) {
    const rows = taken.subarray(Math.min(jump.from, jump.to), Math.max(jump.from, jump.to) + 1);
    const busy = rows.reduce((lanes, row) => lanes | row, 0);
    while (jump.lane < mostLanes - 1 && busy & (1 << jump.lane)) jump.lane++;
    rows.forEach((_, row) => (rows[row] |= 1 << jump.lane));
  }
  return jumps;
}

export function jumpArrows(
  instructions: Instruction[],
  rowHeight: number,
): { element: SVGElement; width: number } {
  const jumps = assignLanes(instructions);
  const width = 14 + laneWidth * jumps.reduce((lanes, { lane }) => Math.max(lanes, lane + 1), 0);
  const tip = width - 3;
  const paths = jumps.map(({ from, to, lane }) => {
    const [start, end] = [from, to].map((row) => (row + 0.5) * rowHeight);
    const d = `M${tip} ${start}H${tip - 8.5 - lane * laneWidth}V${end}H${tip}m-4 -3l4 3l-4 3`;
    return svg("path", { d, class: to <= from && "loop", "data-from": from, "data-to": to });
  });
  const size = { width, height: instructions.length * rowHeight };
  return { element: svg("svg", { class: "arrows", "aria-hidden": true, ...size }, paths), width };
}
