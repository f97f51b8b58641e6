import { isFields } from '../util/fields.ts';

/** Crossplane's gRPC client takes no more than this from a function, and has no flag for it. */
export const maxResponseBytes = 4 * 2 ** 20;

/** The tags and lengths around each value. */
const framing = 10;

/** About what a value takes as a protobuf Struct. */
export function structBytes(value: unknown): number {
  if (typeof value === 'string') return framing + Buffer.byteLength(value);
  if (Array.isArray(value)) return value.reduce<number>((total, item) => total + structBytes(item), framing);
  if (!isFields(value)) return framing + 8;
  return Object.entries(value).reduce(
    (total, [key, field]) => total + Buffer.byteLength(key) + structBytes(field),
    framing,
  );
}

export function describeBytes(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KiB` : `${Math.ceil((bytes / 2 ** 20) * 10) / 10} MiB`;
}
