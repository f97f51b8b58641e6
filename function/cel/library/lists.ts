import { UnsignedInt } from '@marcbachmann/cel-js/evaluator';
import { charge } from '../cost.ts';
import type { Functions } from '../dialect.ts';
import { compare, fail, isIn, isList, type List, sameValue } from '../values.ts';

function add(a: unknown, b: unknown): unknown {
  if (typeof a === 'bigint' && typeof b === 'bigint') return a + b;
  if (typeof a === 'number' && typeof b === 'number') return a + b;
  if (a instanceof UnsignedInt && b instanceof UnsignedInt) return new UnsignedInt(a.value + b.value);
  return fail('sum() needs numbers of one type');
}

function extreme(name: string, direction: number) {
  return (items: List): unknown => {
    if (items.length === 0) fail(`${name}() called on an empty list`);
    return items.reduce((best, item) => (direction * compare(item, best) > 0 ? item : best));
  };
}

function slice(items: List, start: bigint, end: bigint): List {
  if (start < 0n || start > end || end > items.length) {
    fail(`cannot slice(${start}, ${end}) a list of length ${items.length}`);
  }
  return items.slice(Number(start), Number(end));
}

function flatten(items: List, depth = 1n): List {
  if (depth < 0n) fail('flatten() needs a depth of 0 or more');
  charge(items.length);
  return items.flatMap((item) => (depth > 0n && isList(item) ? flatten(item, depth - 1n) : [item]));
}

function range(_: unknown, count: bigint): bigint[] {
  const length = Math.max(Number(count), 0);
  charge(length);
  return Array.from({ length }, (_, index) => BigInt(index));
}

const indexOf = (items: List, item: unknown): number => items.findIndex((other) => sameValue(item, other));
const includesAll = (items: List, wanted: List): boolean => wanted.every((item) => isIn(item, items));

/** Kubernetes' list library, and cel-go's lists and sets extensions. */
export const listFunctions: Functions = {
  'list<A>.isSorted(): bool': (items: List) =>
    items.every((item, i) => i === 0 || compare(items[i - 1], item) <= 0),
  'list<A>.sum(): A': (items: List) => (items.length === 0 ? 0n : items.reduce(add)),
  'list<A>.min(): A': extreme('min', -1),
  'list<A>.max(): A': extreme('max', 1),
  'list<A>.indexOf(A): int': (items: List, item: unknown) => BigInt(indexOf(items, item)),
  'list<A>.lastIndexOf(A): int': (items: List, item: unknown) =>
    BigInt(items.findLastIndex((other) => sameValue(item, other))),
  'list<A>.slice(int, int): list<A>': slice,
  'list<list<A>>.flatten(): list<A>': flatten,
  'list.flatten(int): list': flatten,
  'list<A>.distinct(): list<A>': (items: List) => items.filter((item, i) => indexOf(items, item) === i),
  'list<A>.reverse(): list<A>': (items: List) => items.toReversed(),
  'list<A>.sort(): list<A>': (items: List) => items.toSorted(compare),
  'Lists.range(int): list<int>': range,
  'Sets.contains(list<A>, list<A>): bool': (_: unknown, a: List, b: List) => includesAll(a, b),
  'Sets.equivalent(list<A>, list<A>): bool': (_: unknown, a: List, b: List) =>
    includesAll(a, b) && includesAll(b, a),
  'Sets.intersects(list<A>, list<A>): bool': (_: unknown, a: List, b: List) =>
    a.some((item) => isIn(item, b)),
};
