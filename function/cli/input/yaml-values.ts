/**
 * From the YAML parser's nodes to plain values. The library's own conversion merges in another order than
 * kubectl, and takes quadratic time over aliases and repeated fields.
 */
import { type Alias, isAlias, isMap, isNode, isScalar, isSeq, type Scalar, type YAMLMap } from 'yaml';
import { errorMessage } from '../../util/error-message.ts';
import { isFields } from '../../util/fields.ts';
import { limits, tooDeep } from './limits.ts';
import { nearMiss, type Path } from './mistake.ts';
import { fieldName, scalarValue } from './scalars.ts';

/** A value as it was written. An alias shares its anchor's value and members. */
export interface Written {
  value: unknown;
  offset: number;
  /** In characters of JSON, roughly, with aliases expanded. */
  size: number;
  /** How many levels of maps and lists it has. */
  height: number;
  members?: Map<Path[number], Written>;
}

export type Refuse = (offset: number, message: string) => never;

const punctuation = 8;

function startOf(node: unknown): number {
  return (isNode(node) ? node.range?.[0] : undefined) ?? 0;
}

function isMergeKey(key: unknown): boolean {
  return isScalar(key) && key.type === 'PLAIN' && key.source === '<<' && key.tag === undefined;
}

/** Reads the documents of one file, which share an allowance for aliases. */
export class ValueReader {
  readonly #refuse: Refuse;
  readonly #anchors = new Map<string, { node: unknown; written?: Written }>();
  #growth = 0;

  constructor(refuse: Refuse) {
    this.#refuse = refuse;
  }

  /** A document's contents. No two fields of the value share an object. */
  read(contents: unknown): Written {
    const before = this.#growth;
    this.#anchors.clear();
    const root = this.#node(contents, 0);
    return this.#growth === before ? root : { ...root, value: JSON.parse(JSON.stringify(root.value)) };
  }

  #node(node: unknown, depth: number): Written {
    const written = isAlias(node) ? this.#alias(node) : this.#anchored(node, depth);
    if (depth + written.height > limits.depth) this.#refuse(startOf(node), tooDeep);
    return written;
  }

  #anchored(node: unknown, depth: number): Written {
    const anchor: { node: unknown; written?: Written } = { node };
    if (isNode(node) && node.anchor) this.#anchors.set(node.anchor, anchor);
    const offset = startOf(node);
    if (isMap(node) || isSeq(node)) {
      const growthBefore = this.#growth;
      const members: Map<Path[number], Written> = isMap(node)
        ? this.#fields(node, depth + 1)
        : new Map(node.items.map((item, index) => [index, this.#node(item, depth + 1)]));
      anchor.written = collect(members, isSeq(node), offset);
      // Merged fields count even where they are overridden, since kubectl expands them all.
      anchor.written.size = Math.max(anchor.written.size, this.#growth - growthBefore);
    } else {
      const value = isScalar(node) ? this.#typed(node, scalarValue) : null;
      anchor.written = { value, offset, size: punctuation + String(value).length, height: 0 };
    }
    return anchor.written;
  }

  #typed<Value>(scalar: Scalar, read: (scalar: Scalar) => Value): Value {
    try {
      return read(scalar);
    } catch (error) {
      return this.#refuse(startOf(scalar), errorMessage(error));
    }
  }

  #alias(alias: Alias): Written {
    const offset = startOf(alias);
    const anchor = this.#anchors.get(alias.source);
    if (!anchor) {
      const near = nearMiss(alias.source, [...this.#anchors.keys()]);
      const advice = near ? `did you mean *${near}?` : 'quote a value that starts with *';
      this.#refuse(offset, `this alias has no anchor earlier in its document; ${advice}`);
    }
    if (!anchor.written) this.#refuse(offset, `*${alias.source} is inside its own anchor`);
    this.#growth += anchor.written.size;
    if (this.#growth > limits.aliasGrowth)
      this.#refuse(offset, `aliases expand to more than ${limits.aliasGrowth / 1e6} MB`);
    return { ...anchor.written, offset };
  }

  /** As in kubectl, what comes later wins: a merge overrides the fields that are written above it. */
  #fields({ items }: YAMLMap, depth: number): Map<string, Written> {
    const fields = new Map<string, Written>();
    const own = new Set<string>();
    for (const { key, value } of items) {
      const offset = startOf(key);
      if (isMergeKey(key)) {
        for (const { members = [] } of this.#mergeSources(value, offset, depth).reverse())
          for (const [name, field] of members) fields.set(String(name), field);
        continue;
      }
      const name = this.#name(key, depth);
      if (own.has(name)) this.#refuse(offset, givenTwice(name));
      own.add(name);
      fields.set(name, { ...this.#node(value, depth), offset });
    }
    return fields;
  }

  #name(key: unknown, depth: number): string {
    if (isAlias(key) || (isScalar(key) && key.anchor)) this.#node(key, depth);
    const node = isAlias(key) ? this.#anchors.get(key.source)?.node : key;
    if (isScalar(node)) return this.#typed(node, fieldName);
    return this.#refuse(startOf(key), 'a field name must be text; is this an unrendered template?');
  }

  #mergeSources(node: unknown, offset: number, depth: number): Written[] {
    const merged = this.#node(node, depth - 1);
    const sources = isSeq(node) ? [...(merged.members?.values() ?? [])] : [merged];
    if (!sources.every(({ value }) => isFields(value)))
      this.#refuse(offset, '<< takes a map or a list of maps');
    return sources;
  }
}

function givenTwice(name: string): string {
  const advice = ['apiVersion', 'kind'].includes(name) ? '; is a "---" missing between two manifests?' : '';
  return `the field "${name}" is given twice${advice}`;
}

function collect(members: Map<Path[number], Written>, isList: boolean, offset: number): Written {
  let size = punctuation;
  let height = 0;
  for (const [name, member] of members) {
    size += member.size + (isList ? 0 : punctuation + String(name).length);
    height = Math.max(height, member.height);
  }
  const value = isList
    ? Array.from(members.values(), (item) => item.value)
    : Object.fromEntries(Array.from(members, ([name, field]) => [name, field.value]));
  return { value, offset, size, height: height + 1, members };
}
