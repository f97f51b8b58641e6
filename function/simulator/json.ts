import { type Fields, isFields } from '../util/fields.ts';

/**
 * A frozen copy of `next`, without undefined fields, that reuses each equal part of `previous`.
 * Equal values therefore come out identical, and everything downstream compares with `===`.
 */
export function freezeSharing<T>(previous: unknown, next: T): T {
  if (previous === next || typeof next !== 'object' || next === null) return next;
  if (previous === undefined && Object.isFrozen(next)) return next;
  return (Array.isArray(next) ? freezeList(previous, next) : freezeFields(previous, next as Fields)) as T;
}

function freezeList(previous: unknown, next: unknown[]): unknown {
  const before: unknown[] = Array.isArray(previous) ? previous : [];
  const items = next.map((item, position) => freezeSharing(before[position], item));
  const same =
    before === previous &&
    before.length === items.length &&
    items.every((item, position) => item === before[position]);
  return same ? previous : Object.freeze(items);
}

function freezeFields(previous: unknown, next: Fields): unknown {
  const before = isFields(previous) ? previous : undefined;
  const fields: Fields = {};
  let same = true;
  let count = 0;
  for (const key in next) {
    if (next[key] === undefined || key === '__proto__') continue;
    const old = before?.[key];
    const value = freezeSharing(old, next[key]);
    fields[key] = value;
    same &&= value === old;
    count++;
  }
  return same && before && Object.keys(before).length === count ? before : Object.freeze(fields);
}

/** RFC 7386: maps merge, null removes a field, and anything else replaces. */
export function mergePatch(target: unknown, patch: unknown): unknown {
  if (!isFields(patch)) return patch;
  const merged: Fields = isFields(target) ? { ...target } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value !== undefined) merged[key] = value === null ? undefined : mergePatch(merged[key], value);
  }
  return merged;
}

/** Server-side apply for one manager: what it no longer sends goes, and others' fields stay. Lists are atomic. */
export function mergeApplied(live: unknown, lastApplied: unknown, applied: unknown): unknown {
  if (live === applied || !isFields(live) || !isFields(applied)) return applied ?? undefined;
  const owned = isFields(lastApplied) ? lastApplied : {};
  const merged: Fields = { ...live };
  for (const key in owned) merged[key] = undefined;
  for (const key in applied) merged[key] = mergeApplied(live[key], owned[key], applied[key]);
  return merged;
}
