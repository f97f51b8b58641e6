import protobuf, { type Reader } from 'protobufjs/minimal.js';
import type { Fields } from '../../util/fields.ts';
import { setOwn } from '../../util/set-own.ts';
import { enter, itemTag, keyTag, leave, skipField, valueTag, valueTags } from './fields.ts';

/** The deepest objects in common use, CustomResourceDefinitions, reach about 30. */
const maxDepth = 256;

/**
 * This bounds the memory that a request can take: an empty object is 4 bytes on the wire but 64 in memory. Real objects
 * have at least 30 bytes on the wire for each value.
 */
const bytesPerValue = 32;
const fewestValuesAllowed = 2_000_000;

const longestSharedText = 48;
const sharedTextSlots = 2048;

/** The request is well formed, but would cost too much to read. */
export class OverLimit extends Error {}

/** Which fields are worth reading. `false` skips one, and a nested selection applies within it, or to each item of a list. */
export interface Selection {
  fields: ReadonlyMap<string, Selection | boolean>;
  others: boolean;
}

/** Reads one request's google.protobuf.Structs straight into plain values. */
export class StructReader {
  readonly reader: Reader;
  readonly #bytes: Buffer;
  readonly #maxValues: number;
  readonly #texts = new Array<string>(sharedTextSlots).fill('');
  #values = 0;

  constructor(bytes: Buffer) {
    this.reader = protobuf.Reader.create(bytes);
    this.#bytes = bytes;
    this.#maxValues = Math.max(fewestValuesAllowed, Math.floor(bytes.length / bytesPerValue));
  }

  /** Call this for anything that takes memory. */
  count(): void {
    this.#values += 1;
    if (this.#values > this.#maxValues) throw new OverLimit(`it holds more than ${this.#maxValues} values`);
  }

  /**
   * Reads a string. A request repeats a few hundred short ASCII strings, so those are cached by hash, which is cheaper
   * than allocating each again.
   */
  text(): string {
    const { reader } = this;
    const bytes = this.#bytes;
    const length = reader.uint32();
    const start = reader.pos;
    const end = reader.skip(length).pos;
    if (length > longestSharedText) return bytes.toString('utf8', start, end);

    let hash = 0;
    let highest = 0;
    for (let position = start; position < end; position++) {
      const byte = bytes[position] ?? 0;
      hash = (Math.imul(hash, 31) + byte) | 0;
      highest |= byte;
    }
    if (highest > 127) return bytes.toString('utf8', start, end);
    const slot = hash & (sharedTextSlots - 1);
    const known = this.#texts[slot] ?? '';
    let same = known.length === length ? 0 : -1;
    while (same >= 0 && same < length && known.charCodeAt(same) === bytes[start + same]) same++;
    return same === length ? known : (this.#texts[slot] = bytes.toString('latin1', start, end));
  }

  struct(selection?: Selection, depth = 1): Fields {
    const { reader } = this;
    const fields: Fields = {};
    const outer = this.#descend(depth);
    while (reader.pos < reader.len) {
      const tag = reader.uint32();
      if (tag === itemTag) this.#entry(fields, selection, depth);
      else skipField(reader, tag);
    }
    leave(reader, outer);
    return fields;
  }

  #descend(depth: number): number {
    if (depth > maxDepth) throw new OverLimit(`an object in it is nested more than ${maxDepth} levels deep`);
    return enter(this.reader);
  }

  #entry(fields: Fields, selection: Selection | undefined, depth: number): void {
    const { reader } = this;
    const outer = enter(reader);
    let key = '';
    // The key decides whether the value is read, and may come after it.
    let valueAt = -1;
    while (reader.pos < reader.len) {
      const tag = reader.uint32();
      if (tag === valueTag) valueAt = reader.pos;
      if (tag === keyTag) key = this.text();
      else skipField(reader, tag);
    }
    const wanted = selection ? (selection.fields.get(key) ?? selection.others) : true;
    if (wanted !== false && valueAt >= 0) {
      reader.pos = valueAt;
      setOwn(fields, key, this.#value(wanted === true ? undefined : wanted, depth));
    }
    leave(reader, outer);
  }

  #list(selection: Selection | undefined, depth: number): unknown[] {
    const { reader } = this;
    const items: unknown[] = [];
    const outer = this.#descend(depth);
    while (reader.pos < reader.len) {
      const tag = reader.uint32();
      if (tag === itemTag) items.push(this.#value(selection, depth));
      else skipField(reader, tag);
    }
    leave(reader, outer);
    // V8 reserves 17 slots for an array that was pushed to, and most have one or two items. A copy reserves none.
    return items.length > 0 ? items.slice() : items;
  }

  #value(selection: Selection | undefined, depth: number): unknown {
    const { reader } = this;
    this.count();
    const outer = enter(reader);
    let value: unknown = null;
    while (reader.pos < reader.len) {
      const tag = reader.uint32();
      if (tag === valueTags.string) value = this.text();
      else if (tag === valueTags.struct) value = this.struct(selection, depth + 1);
      else if (tag === valueTags.list) value = this.#list(selection, depth + 1);
      else if (tag === valueTags.number) value = reader.double();
      else if (tag === valueTags.bool) value = reader.bool();
      else skipField(reader, tag);
    }
    leave(reader, outer);
    return value;
  }
}
