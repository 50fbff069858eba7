// How functions are shown, and how an address names one.

import type { Run } from "../data/schema";

/** Cuts what lies between the outermost angle brackets of a C++ or Rust name. */
function foldTemplates(name: string): string {
  let folded = "";
  let depth = 0;
  // A Rust name can begin with a bracket that holds its type.
  for (const [token] of name.matchAll(/^<|operator(?:<=>|<<?=?|>>?=?|->)|->|[^<>o-]+|./gs)) {
    if (token === "<" && folded) {
      if (depth++ === 0) folded += "<…";
    } else if (token === ">" && depth > 0) {
      if (--depth === 0) folded += ">";
    } else if (depth === 0) {
      folded += token;
    }
  }
  return depth === 0 ? folded : name;
}

export class FunctionNames {
  showsTemplates = false;
  private firstByName?: Map<string, number>;

  constructor(private readonly run: Run) {}

  full(fn: number): string {
    const { name, isInlined } = this.run.functions;
    return isInlined[fn] ? `${name[fn]} (inlined)` : name[fn];
  }

  shown(fn: number): string {
    const name = this.full(fn);
    if (this.showsTemplates) return name;
    const short = name.replaceAll("(anonymous namespace)::", "");
    return short.includes("<") ? foldTemplates(short) : short;
  }

  module(fn: number): string {
    return this.run.modules[this.run.functions.module[fn]].name;
  }

  private first(name: string): number | undefined {
    if (!this.firstByName) {
      this.firstByName = new Map();
      const count = this.run.functions.name.length;
      for (let fn = count; fn-- > 0; ) this.firstByName.set(this.full(fn), fn);
    }
    return this.firstByName.get(name);
  }

  /** Its name, with "~INDEX" where an earlier function has that name too. */
  key(fn: number): string {
    return this.first(this.full(fn)) === fn ? this.full(fn) : `${this.full(fn)}~${fn}`;
  }

  find(key: string | undefined): number | undefined {
    if (key === undefined) return undefined;
    const [, name, index] = /^(.*)~(\d+)$/s.exec(key) ?? [];
    if (index && !this.first(key) && this.full(+index) === name) return +index;
    return this.first(key) ?? this.first(`${key} (inlined)`);
  }

  /** Tests functions for some text in their name or module, in any letter case. */
  matcher(search: string): (fn: number) => boolean {
    const text = search.toLowerCase();
    return (fn) => `${this.full(fn)}\n${this.module(fn)}`.toLowerCase().includes(text);
  }
}
