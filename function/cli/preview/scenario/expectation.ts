import { isDeepStrictEqual } from 'node:util';
import { conditionOf, lags } from '../../../kube/condition.ts';
import { type KubeObject, matchesLabels } from '../../../kube/object.ts';
import { numberAt } from '../../../util/fields.ts';
import { readField } from './field-path.ts';
import type { Expectation, ExpectedCondition } from './schema.ts';
import type { Snapshot } from './world.ts';

/** Why an expectation does not hold, or undefined if it does. */
export function whyUnmet(expectation: Expectation, { composites }: Snapshot): string | undefined {
  const { kind, name, namespace, labels, count, minCount = count, maxCount = count } = expectation;
  const selected = composites.filter(
    ({ kind: actual, metadata }) =>
      actual === kind &&
      (name === undefined || metadata.name === name) &&
      (namespace === undefined || metadata.namespace === namespace) &&
      matchesLabels(metadata.labels, labels),
  );
  const misses = selected.flatMap((object) => {
    const found = differences(expectation, object);
    return found.length > 0 ? [`${object.metadata.name ?? ''} has ${found.join('; ')}`] : [];
  });
  if (minCount === undefined && maxCount === undefined) return selected.length > 0 ? misses[0] : 'found none';
  const matching = selected.length - misses.length;
  if (matching >= (minCount ?? 0) && matching <= (maxCount ?? Infinity)) return undefined;
  return [`found ${matching}`, ...misses.slice(0, 1)].join('; ');
}

function differences({ conditions, fields, atLeast, atMost }: Expectation, object: KubeObject): string[] {
  return [
    ...conditions.flatMap((expected) => {
      const actual = conditionOf(object, expected.type);
      if (!actual) return [`no ${expected.type} condition`];
      const { status = actual.status, reason = actual.reason, message = '' } = expected;
      const holds = status === actual.status && reason === actual.reason && actual.message.includes(message);
      return holds ? [] : [describeCondition(actual)];
    }),
    ...Object.entries(fields).flatMap(([path, expected]) => {
      const actual = readField(object, path) ?? null;
      return isDeepStrictEqual(actual, expected) ? [] : [describeField(path, actual)];
    }),
    ...Object.keys({ ...atLeast, ...atMost }).flatMap((path) => {
      const actual = readField(object, path) ?? null;
      const holds =
        typeof actual === 'number' &&
        actual >= (atLeast[path] ?? actual) &&
        actual <= (atMost[path] ?? actual);
      return holds ? [] : [describeField(path, actual)];
    }),
  ];
}

function describeCondition({ type, status, reason, message }: ExpectedCondition): string {
  return [type, status && `=${status}`, reason && `/${reason}`, message && ` "${message}"`].join('');
}

function describeField(path: string, value: unknown): string {
  return value === null ? `no ${path}` : `${path}=${JSON.stringify(value)}`;
}

/**
 * Whether every status of this kind describes the current spec. Right after an edit it doesn't, and can't be trusted.
 */
export function hasCaughtUp({ kind }: Expectation, { composites }: Snapshot): boolean {
  return composites.every(
    (object) => object.kind !== kind || !lags(object, numberAt(object, 'status', 'observedGeneration')),
  );
}

export function describeExpectation(expectation: Expectation): string {
  const { kind, name, namespace, labels, conditions, fields, count, minCount, maxCount } = expectation;
  const subject = [
    count,
    minCount === undefined ? undefined : `at least ${minCount}`,
    maxCount === undefined ? undefined : `at most ${maxCount}`,
    kind,
    name,
    namespace && `in ${namespace}`,
    ...Object.entries(labels).map(([key, value]) => `${key}=${value}`),
  ].filter((part) => part !== undefined);
  const claims = [
    ...conditions.map(describeCondition),
    ...Object.entries(fields).map(([path, value]) => describeField(path, value)),
    ...Object.entries(expectation.atLeast).map(([path, bound]) => `${path}>=${bound}`),
    ...Object.entries(expectation.atMost).map(([path, bound]) => `${path}<=${bound}`),
  ];
  return claims.length > 0 ? `${subject.join(' ')} with ${claims.join(', ')}` : subject.join(' ');
}
