import { at, type Fields, isFields } from '../../../util/fields.ts';
import { limits } from '../../input/limits.ts';

/** A map's field, a list's position, or the list entry whose field has some value. */
type Segment = string | number | { field: string; equals: string };

const segmentPattern = /(?:^|\.)([^.[\]]+)|\[(\d+)\]|\["([^"]+)"\]|\[(\w+)=([^\]]+)\]/gy;

/** Reads `spec.engines[0].name`, `engines[name=decode]` and `labels["a.io/b"]`. Empty if malformed or too deep. */
export function parseFieldPath(path: string): Segment[] {
  const matches = [...path.matchAll(segmentPattern)];
  if (matches.length > limits.depth) return [];
  if (matches.map(([text]) => text).join('') !== path) return [];
  return matches.map(([, name, index, quoted, field = '', equals = '']) =>
    index === undefined ? (name ?? quoted ?? { field, equals }) : Number(index),
  );
}

function indexIn(list: unknown[], segment: Exclude<Segment, string>): number {
  if (typeof segment === 'number') return segment < list.length ? segment : -1;
  return list.findIndex((entry) => String(at(entry, segment.field)) === segment.equals);
}

export function readField(object: unknown, path: string): unknown {
  return parseFieldPath(path).reduce<unknown>((current, segment) => {
    if (typeof segment === 'string') return at(current, segment);
    return Array.isArray(current) ? current[indexIn(current, segment)] : undefined;
  }, object);
}

/** The smallest object that has `value` at the path, with each list entry first in its list. */
export function skeleton(path: string, value: unknown): unknown {
  return parseFieldPath(path).reduceRight(
    (inner, segment) => (typeof segment === 'string' ? { [segment]: inner } : [inner]),
    value,
  );
}

/** The JSON merge patch that gives each path its value. Null removes. Throws if a list lacks an entry. */
export function mergePatchFor(object: Fields, values: Fields): Fields {
  const changed = Object.entries(values).reduce<unknown>(
    (current, [path, value]) => withField(current, parseFieldPath(path), value, path),
    object,
  );
  return difference(object, changed) as Fields;
}

function withField(current: unknown, [segment, ...deeper]: Segment[], value: unknown, path: string): unknown {
  if (segment === undefined) return value;
  const removes = deeper.length === 0 && value === null;
  if (typeof segment === 'string') {
    if (Array.isArray(current))
      throw new Error(`${path}: choose a list entry, such as [0], before "${segment}"`);
    const fields = isFields(current) ? current : {};
    if (removes) return Object.fromEntries(Object.entries(fields).filter(([name]) => name !== segment));
    return { ...fields, [segment]: withField(at(fields, segment), deeper, value, path) };
  }
  const list: unknown[] = Array.isArray(current) ? current : [];
  const index = indexIn(list, segment);
  if (index < 0) {
    const wanted = typeof segment === 'number' ? segment : `${segment.field}=${segment.equals}`;
    throw new Error(`${path}: the list has no entry [${wanted}]`);
  }
  return removes ? list.toSpliced(index, 1) : list.with(index, withField(list[index], deeper, value, path));
}

function difference(before: unknown, after: unknown): unknown {
  if (!isFields(before) || !isFields(after)) return after ?? null;
  const changed = Object.keys({ ...before, ...after }).filter((name) => at(before, name) !== at(after, name));
  return Object.fromEntries(changed.map((name) => [name, difference(at(before, name), at(after, name))]));
}
