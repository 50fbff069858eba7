// Draws a weighted tree as a flame graph, root at the top and the heaviest child first. It knows
// nothing of recordings: names, colours and tooltips come from its source.

import type { CallTree } from "../data/call_tree";
import { Canvas, type Pen, putLabel, styleValue } from "../ui/canvas";
import { type Child, el } from "../ui/dom";
import { addTooltip } from "../ui/tooltip";

export interface FlameSource {
  tree: CallTree;
  /** Each node's weight with all below it. */
  total: Float64Array;
  label(node: number): string;
  colour(node: number): string;
  describe(node: number): Child;
  zoomTo(node: number): void;
  /** The node under the keyboard's cursor changed. */
  pointed(node: number): void;
}

/** `left` and `width` are fractions of the graph's width. */
interface Box {
  node: number;
  left: number;
  width: number;
}

interface Crowd extends Omit<Box, "node"> {
  depth: number;
  count: number;
}

const rowHeight = 20;
const thinnestBox = 1 / 3000;

/** The boxes of each depth from left to right, and the room of children too narrow for a box. */
function layOut({ tree, total }: FlameSource, zoomed: number): { rows: Box[][]; crowds: Crowd[] } {
  const rows = [0, ...tree.path(zoomed)].map((node) => [{ node, left: 0, width: 1 }]);
  const crowds: Crowd[] = [];
  for (;;) {
    const row: Box[] = [];
    for (const parent of rows[rows.length - 1]) {
      const crowd = { depth: rows.length, left: parent.left, width: 0, count: 0 };
      const children = tree.children(parent.node).filter((node) => total[node] > 0);
      for (const node of children.sort((a, b) => total[b] - total[a])) {
        const width = total[node] / total[zoomed];
        if (width >= thinnestBox) {
          row.push({ node, left: crowd.left, width });
          crowd.left += width;
        } else {
          crowd.width += width;
          crowd.count++;
        }
      }
      if (crowd.width >= thinnestBox) crowds.push(crowd);
    }
    if (!row.length) return { rows, crowds };
    rows.push(row);
  }
}

export class FlameGraph {
  readonly element: HTMLElement;
  private readonly canvas = new Canvas((pen, width, height) => this.draw(pen, width, height));
  private readonly rows: Box[][];
  private readonly crowds: Crowd[];
  private readonly zoomedDepth: number;
  private cursor: { depth: number; box: Box };

  constructor(
    private readonly source: FlameSource,
    zoomed: number,
  ) {
    ({ rows: this.rows, crowds: this.crowds } = layOut(source, zoomed));
    this.zoomedDepth = source.tree.path(zoomed).length;
    this.cursor = { depth: this.zoomedDepth, box: this.rows[this.zoomedDepth][0] };
    // The canvas covers only what is in sight: deep stacks would pass the limit of its size.
    const style = `height:${(this.rows.length + 1) * rowHeight}px`;
    const label = "Flame graph. Arrow keys move, Enter zooms.";
    this.element = el(
      "div",
      {
        class: "flame",
        tabindex: 0,
        role: "application",
        "aria-label": label,
        "data-key": "flame",
        "data-scroll": "flame",
      },
      el("div", { style }, this.canvas.element),
    );
    for (const name of ["scroll", "focus", "blur"])
      this.element.addEventListener(name, () => this.paint());
    this.element.addEventListener("keydown", (event) => this.press(event));
    this.canvas.element.addEventListener("click", ({ offsetX, offsetY }) => {
      const box = this.boxAt(offsetX, offsetY);
      if (box) source.zoomTo(box.node);
    });
    addTooltip(this.canvas.element, (x, y) => {
      const box = this.boxAt(x, y);
      this.canvas.element.style.cursor = box ? "pointer" : "";
      return box && source.describe(box.node);
    });
  }

  paint(): void {
    this.canvas.paint();
  }

  private boxAt(x: number, y: number): Box | undefined {
    const fraction = x / this.canvas.element.clientWidth;
    const row = this.rows.at(Math.floor((y + this.element.scrollTop) / rowHeight));
    return row?.find(({ left, width }) => fraction >= left && fraction < left + width);
  }

  private press(event: KeyboardEvent): void {
    const { depth, box } = this.cursor;
    const { parent } = this.source.tree;
    const beside = (offset: number) => this.rows[depth][this.rows[depth].indexOf(box) + offset];
    const moves: Partial<Record<string, () => [number, Box | undefined]>> = {
      ArrowLeft: () => [depth, beside(-1)],
      ArrowRight: () => [depth, beside(1)],
      ArrowUp: () => [
        depth - 1,
        this.rows[depth - 1]?.find(({ node }) => node === parent[box.node]),
      ],
      ArrowDown: () => [
        depth + 1,
        this.rows[depth + 1]?.find(({ node }) => parent[node] === box.node),
      ],
    };
    if (event.key === "Enter") this.source.zoomTo(box.node);
    const move = !event.altKey && moves[event.key];
    if (!move) return;
    event.preventDefault();
    const [newDepth, newBox] = move();
    if (!newBox) return;
    this.cursor = { depth: newDepth, box: newBox };
    const { scrollTop, clientHeight } = this.element;
    const top = newDepth * rowHeight;
    this.element.scrollTop = Math.min(top, Math.max(scrollTop, top + rowHeight - clientHeight));
    this.source.pointed(newBox.node);
    this.paint();
  }

  private drawCrowds(pen: Pen, width: number): void {
    const [plain, ink] = ["sunken", "muted"].map(styleValue);
    const { scrollTop } = this.element;
    for (const crowd of this.crowds) {
      const [left, size, top] = [
        crowd.left * width,
        crowd.width * width - 1,
        crowd.depth * rowHeight - scrollTop,
      ];
      pen.fillStyle = plain;
      pen.fillRect(left, top, Math.max(0.5, size), rowHeight - 1);
      pen.fillStyle = ink;
      if (size > 80)
        putLabel(
          pen,
          `${crowd.count} too narrow to draw`,
          left + 5,
          top + rowHeight / 2,
          size - 10,
        );
    }
  }

  private draw(pen: Pen, width: number, height: number): void {
    this.drawCrowds(pen, width);
    const { scrollTop } = this.element;
    const ink = styleValue("flame-ink");
    const first = Math.floor(scrollTop / rowHeight);
    this.rows.slice(first, first + height / rowHeight + 2).forEach((row, index) => {
      const top = (first + index) * rowHeight - scrollTop;
      pen.globalAlpha = first + index < this.zoomedDepth ? 0.55 : 1;
      for (const box of row) {
        const [left, size] = [box.left * width, box.width * width];
        pen.fillStyle = this.source.colour(box.node);
        pen.fillRect(left, top, size > 2 ? size - 1 : size * 0.7, rowHeight - 1);
        if (size < 28) continue;
        pen.fillStyle = ink;
        putLabel(pen, this.source.label(box.node), left + 5, top + rowHeight / 2, size - 10);
      }
    });
    if (!this.element.matches(":focus-visible")) return;
    const { depth, box } = this.cursor;
    pen.globalAlpha = 1;
    pen.strokeStyle = styleValue("text");
    pen.lineWidth = 2;
    pen.strokeRect(
      box.left * width + 1,
      depth * rowHeight - scrollTop + 1,
      box.width * width - 3,
      rowHeight - 3,
    );
  }
}
