import { Optional } from '@marcbachmann/cel-js';
import type { Functions } from '../dialect.ts';
import { OPTIONAL_NAMESPACE } from '../engine/functions.ts';
import { asNumber, asOptional, isList, isMap, type List } from '../values.ts';

export const optionalNames = ['of', 'none', 'value', 'hasValue', 'or', 'orValue'];

function isZero(value: unknown): boolean {
  if (isList(value) || value instanceof Uint8Array) return value.length === 0;
  if (isMap(value)) return value.size === 0;
  return value === null || value === false || value === '' || Number(asNumber(value)) === 0;
}

function unwrap(items: List): List {
  const present = items.map(asOptional).filter((item) => item.hasValue());
  return present.map((item) => item.value());
}

/** What cel-go's optional types have beyond the library's. */
export const optionalFunctions: Functions = {
  [`${OPTIONAL_NAMESPACE}.ofNonZeroValue(A): optional<A>`]: (_: unknown, value: unknown) =>
    isZero(value) ? Optional.none() : Optional.of(value),
  [`${OPTIONAL_NAMESPACE}.unwrap(list<optional<A>>): list<A>`]: (_: unknown, items: List) => unwrap(items),
  'list<optional<A>>.unwrapOpt(): list<A>': unwrap,
  'list<A>.first(): optional<A>': (items: List) => Optional.of(items[0]),
  'list<A>.last(): optional<A>': (items: List) => Optional.of(items.at(-1)),
};
