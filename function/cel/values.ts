/** Equality, ordering and type tests on CEL values, as cel-go defines them. Each charges for the work that it does. */
import { Optional } from '@marcbachmann/cel-js';
import { Duration, UnsignedInt } from '@marcbachmann/cel-js/evaluator';
import { charge, chargeFor } from './cost.ts';
import { Quantity } from './quantity.ts';
import { Semver } from './semver.ts';

export type List = readonly unknown[];
/** Read values with `get` only: the maps of a device and of a queried object compute them there. */
export type CelMap = ReadonlyMap<unknown, unknown>;

export const isList = (value: unknown): value is List => Array.isArray(value);
export const isMap = (value: unknown): value is CelMap => value instanceof Map;

export function fail(message: string): never {
  throw new Error(message);
}

export function asNumber(value: unknown): bigint | number | undefined {
  if (typeof value === 'bigint' || typeof value === 'number') return value;
  return value instanceof UnsignedInt ? value.value : undefined;
}

export function asBool(value: unknown, otherwise = 'no such overload: expected a bool'): boolean {
  return typeof value === 'boolean' ? value : fail(otherwise);
}

export const notBool = 'the result is not a bool';
export const asBoolResult = (value: unknown): boolean => asBool(value, notBool);

export function asOptional(value: unknown): Optional {
  return value instanceof Optional ? value : fail('no such overload: expected an optional');
}

/** CEL's `==`. As in Kubernetes, a quantity or a version on the left refuses any other type. */
export function equals(a: unknown, b: unknown): boolean {
  const result = sameValue(a, b);
  if (
    !result &&
    b !== null &&
    (a instanceof Quantity || a instanceof Semver) &&
    !(b instanceof a.constructor)
  ) {
    const maker = a instanceof Quantity ? 'quantity' : 'semver';
    fail(`no such overload: a ${maker} can only be compared with ${maker}(...)`);
  }
  return result;
}

/** Equality as `!=` and collections see it: values of different types just differ. */
export function sameValue(a: unknown, b: unknown): boolean {
  chargeFor(a);
  if (isList(a)) return isList(b) && a.length === b.length && a.every((item, i) => sameValue(item, b[i]));
  if (isMap(a)) {
    return (
      isMap(b) && a.size === b.size && [...a.keys()].every((k) => isIn(k, b) && sameValue(a.get(k), b.get(k)))
    );
  }
  if (a instanceof Optional)
    return b instanceof Optional && sameValue(a.orValue(undefined), b.orValue(undefined));
  if (a instanceof Quantity) return b instanceof Quantity && a.compareTo(b) === 0;
  if (a instanceof Semver) return b instanceof Semver && compareVersions(a, b) === 0;
  return a === b || order(a, b) === 0;
}

export function compareVersions(a: Semver, b: Semver): number {
  charge(a.comparisonCost());
  return a.compareTo(b);
}

/** CEL's `in`. */
export function isIn(item: unknown, collection: unknown): boolean {
  if (isList(collection)) return collection.some((other) => sameValue(item, other));
  chargeFor(item);
  return isMap(collection) ? collection.has(item) : fail("no such overload: 'in' needs a list or a map");
}

/** Negative, zero or positive. Throws for values that `<` does not take. */
export function compare(a: unknown, b: unknown): number {
  chargeFor(a);
  return order(a, b) ?? fail('no such overload: the values have no order');
}

function order(a: unknown, b: unknown): number | undefined {
  if (typeof a === 'string' && typeof b === 'string') return a < b ? -1 : Number(a > b);
  if (typeof a === 'boolean' && typeof b === 'boolean') return Number(a) - Number(b);
  if (a instanceof Uint8Array && b instanceof Uint8Array) return Buffer.compare(a, b);
  if (a instanceof Date && b instanceof Date) return a.getTime() - b.getTime();
  if (a instanceof Duration && b instanceof Duration)
    return Number(a.seconds - b.seconds) || a.nanos - b.nanos;
  const [left, right] = [asNumber(a), asNumber(b)];
  if (left === undefined || right === undefined) return undefined;
  return left < right ? -1 : left > right ? 1 : left >= right ? 0 : undefined;
}

export function addEntry(map: Map<unknown, unknown>, key: unknown, value: unknown): void {
  if (!['string', 'bigint', 'boolean'].includes(typeof key))
    fail('a map key must be a string, an int or a bool');
  map.set(key, value);
}
