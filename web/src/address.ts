// All that a view shows is in its address: #VIEW?NAME=VALUE&…, or #SECOND and #SECOND.PROCESS.

export const viewNames = [
  "summary",
  "timeline",
  "seconds",
  "idle",
  "flame",
  "functions",
  "code",
] as const;
export type ViewName = (typeof viewNames)[number];

const numberFields = ["from", "to", "tid", "event", "zoom", "page"] as const;
const textFields = ["process", "fn", "search", "sort", "direction"] as const;

export type Address = { view: ViewName; second?: number } & {
  [field in (typeof numberFields)[number]]?: number;
} & { [field in (typeof textFields)[number]]?: string };

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // Typed by hand, with a bare percent sign.
  }
}

export function parseAddress(hash: string): Address {
  const [, path, query] = /^#?([^?]*)\??(.*)$/s.exec(hash) ?? ["", "", ""];
  const address: Address = { view: viewNames.find((name) => name === path) ?? "summary" };
  const parameters = new URLSearchParams(query);
  for (const field of textFields) address[field] = parameters.get(field) ?? undefined;
  for (const field of numberFields) {
    const value = parseFloat(parameters.get(field) ?? "");
    if (Number.isFinite(value)) address[field] = value;
  }
  const second = /^(\d+)(?:\.(.*))?$/s.exec(path) as [string, string, string?] | null;
  if (!second) return address;
  const from = Number(second[1]);
  const process = second[2] === undefined ? undefined : decode(second[2]);
  return { ...address, view: "seconds", second: from, from, to: from + 1, process };
}

export function formatAddress(address: Address): string {
  const rest = { ...address };
  let path: string = address.view;
  if (address.view === "seconds" && address.second !== undefined) {
    path = String(address.second);
    if (address.process !== undefined) path += `.${encodeURIComponent(address.process)}`;
    rest.from = rest.to = rest.process = undefined;
  }
  const query = [...numberFields, ...textFields]
    .filter((field) => rest[field] !== undefined)
    .map((field) => `${field}=${encodeURIComponent(rest[field] ?? "")}`)
    .join("&");
  return `#${path}${query && "?"}${query}`;
}
