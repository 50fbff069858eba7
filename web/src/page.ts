// What each view is given: the recording, the address, and the selection that the address names.

import { type Address, formatAddress, parseAddress, type ViewName } from "./address";
import { clamp, type Range } from "./data/range";
import type { Recording } from "./data/recording";
import type { Run } from "./data/schema";
import { Selection } from "./data/selection";
import { FunctionNames } from "./ui/function_names";

export class Page {
  readonly run: Run;
  readonly names: FunctionNames;
  address!: Address;
  selection!: Selection;
  /** The same measure without any filter. */
  everything!: Selection;

  constructor(readonly recording: Recording) {
    this.run = recording.run;
    this.names = new FunctionNames(this.run);
    this.readAddress();
  }

  readAddress(): void {
    const { from, to, process, tid, event } = (this.address = parseAddress(location.hash));
    const measure = clamp(Math.floor(event ?? 0), 0, this.run.measures.length - 1);
    const isRange = from !== undefined && to !== undefined && from < to && this.run.length > 0;
    const range = isRange ? this.snap({ from, to }) : undefined;
    if (this.everything?.filter.measure !== measure) {
      this.everything = new Selection(this.recording, { measure });
    }
    const selection = this.everything.with({ range, process, tid });
    this.selection = selection.isEverything ? this.everything : selection;
  }

  get hasSamples(): boolean {
    return this.run.threads.length > 0;
  }

  get range(): Range | undefined {
    return this.selection.filter.range;
  }

  snap(range: Range): Range {
    return this.recording.up.cells.snap(range);
  }

  /** This view with some changes. */
  link(change: Partial<Address>): string {
    return formatAddress({ ...this.address, ...change });
  }

  /** Another view of the same selection and function. */
  linkToView(view: ViewName, change: Partial<Address> = {}): string {
    const { from, to, second, process, tid, event, fn } = this.address;
    const isSecond = from !== undefined && Number.isInteger(from) && to === from + 1;
    const kept = { from, to, second: isSecond ? from : second, process, tid, event };
    const showsFunction = view === "functions" || view === "code";
    return formatAddress({ view, ...kept, fn: showsFunction ? fn : undefined, ...change });
  }

  linkToRange(range: Range | undefined): string {
    const snapped = range && this.snap(range);
    return this.link({ from: snapped?.from, to: snapped?.to, second: undefined, page: undefined });
  }

  linkToSecond(second: number, process?: string): string {
    return formatAddress({ view: "seconds", second, process, event: this.address.event });
  }

  /** Its code if the page has that, else its callers and callees. */
  linkToFunction(fn: number, change: Partial<Address> = {}): string {
    const view = this.run.listed.includes(fn) ? "code" : "functions";
    return this.linkToView(view, { fn: this.names.key(fn), ...change });
  }

  go(link: string): void {
    location.hash = link;
  }

  /** Notes a change that the view has already drawn, and that Back should skip. */
  amend(change: Partial<Address>): void {
    history.replaceState(null, "", this.link(change));
    Object.assign(this.address, change);
  }
}
