// The page's data lies in inert script elements, each deflated and in base 64.

export async function readPart(name: string): Promise<Uint8Array> {
  const encoded = document.getElementById(`part-${name}`)?.textContent;
  if (!encoded) throw new Error(`its part "${name}" is missing`);
  const text = atob(encoded);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const inflated = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(inflated).arrayBuffer());
}

export async function readJsonPart<T>(name: string): Promise<T> {
  return JSON.parse(new TextDecoder().decode(await readPart(name))) as T;
}

/** Reads unsigned LEB128 numbers. */
export class NumberReader {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  next(): number {
    let byte = this.bytes[this.at++];
    let value = byte & 127;
    // Shifts would stop at 32 bits.
    for (let scale = 128; byte > 127; scale *= 128) {
      byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
    }
    return value;
  }

  nextSigned(): number {
    const value = this.next();
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }
}
