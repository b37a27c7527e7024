/** A device's state is plain data: numbers, strings and booleans, in objects, arrays and typed arrays. */

type Fields = Record<string, unknown>;

const isContainer = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
/** Stands for any typed array. */
const isTyped = (value: unknown): value is Uint8Array => ArrayBuffer.isView(value);

export function copyOf<T>(value: T): T {
  if (!isContainer(value)) return value;
  if (isTyped(value)) return Uint8Array.prototype.slice.call(value) as T;
  if (Array.isArray(value)) return value.map(copyOf) as T;
  const copy: Fields = { ...value };
  for (const key in copy) if (isContainer(copy[key])) copy[key] = copyOf(copy[key]);
  return copy as T;
}

/** Makes `target` equal to `source` in place, so that references into it stay good. Shares nothing with it. */
export function overwrite<T extends object>(target: T, source: T): void {
  const [to, from] = [target as Fields, source as Fields];
  if (Array.isArray(to) && Array.isArray(from)) to.length = from.length;
  else for (const key in to) if (!(key in from)) delete to[key];
  for (const key in from) {
    const [old, value] = [to[key], from[key]];
    if (typeof value !== 'object') to[key] = value;
    else if (isTyped(old) && isTyped(value) && old.length === value.length) old.set(value);
    else if (isContainer(old) && isContainer(value) && !isTyped(value)) overwrite(old, value);
    else to[key] = copyOf(value);
  }
}

/** Roughly how much memory it takes. */
export function sizeOf(value: unknown): number {
  if (!isContainer(value)) return 16;
  if (isTyped(value)) return 200 + value.byteLength;
  let bytes = 32;
  for (const key in value) bytes += sizeOf(value[key]);
  return bytes;
}
