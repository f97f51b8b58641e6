/** Reads the replica counts in a workload's status. A function named `…Query` is the same test in CEL. */
import { conditionOf } from '../kube/condition.ts';
import type { KubeObject } from '../kube/object.ts';
import { numberAt } from '../util/fields.ts';
import { allOf, valueOr } from './query.ts';
import type { Copies } from './verdict.ts';

/** A count in status. Controllers omit zeros. */
export function counter(object: KubeObject, field: string): number {
  return numberAt(object.status, field) ?? 0;
}

export function counterQuery(field: string): string {
  return valueOr(`object.status.${field}`, '0');
}

/**
 * An API server always fills in `spec.replicas`. A hand-written object without it is taken to want the copies that
 * it has, and at least one.
 */
export function wantedCopies(object: KubeObject): number {
  return numberAt(object.spec, 'replicas') ?? Math.max(counter(object, 'replicas'), 1);
}

export const wantedQuery = valueOr(
  'object.spec.replicas',
  `(${counterQuery('replicas')} > 1 ? object.status.replicas : 1)`,
);

/** The counts of a kind that reports `updatedReplicas`, given how many copies can answer. */
export function copiesOf(object: KubeObject, ready: number): Copies {
  return { wanted: wantedCopies(object), ready, updated: counter(object, 'updatedReplicas') };
}

/** A pod answers once it is ready, before it counts as available. A hand-written object may give either count. */
export function readyOrAvailable(object: KubeObject): number {
  return Math.max(counter(object, 'readyReplicas'), counter(object, 'availableReplicas'));
}

/** Whether each of these counters equals the wanted count, and no surplus copy is left. */
export function countsAreFull(object: KubeObject, fields: readonly string[]): boolean {
  const wanted = wantedCopies(object);
  return counter(object, 'replicas') <= wanted && fields.every((field) => counter(object, field) === wanted);
}

export function countsAreFullQuery([first, ...others]: readonly [string, ...string[]]): string {
  // Plain CEL has no variables. The other counters are compared with the first, which is shorter to repeat than
  // `wantedQuery`.
  const full = counterQuery(first);
  return allOf(
    `${full} == ${wantedQuery}`,
    ...others.map((field) => `${counterQuery(field)} == ${full}`),
    `${counterQuery('replicas')} <= ${full}`,
  );
}

/**
 * A measure of progress for a deadline. Full counts give 0, because right after an edit they still describe the
 * old spec, and no later count could then beat them.
 */
export function copiesDone(copies: Copies | undefined): number {
  const done = (copies?.updated ?? 0) + (copies?.ready ?? 0);
  return done < 2 * (copies?.wanted ?? 0) ? done : 0;
}

export function describeReady({ wanted, ready }: Copies): string {
  return `${ready} of ${wanted} ${wanted === 1 ? 'copy' : 'copies'} ready`;
}

/** For a change under way. `total` counts the copies of every revision. */
export function describeRollout(copies: Copies, total: number): string {
  const { wanted, ready, updated } = copies;
  const old = total - updated;
  const counts = [`${updated} of ${wanted} ${wanted === 1 ? 'copy' : 'copies'} updated`, `${ready} ready`];
  return [...counts, ...(old > 0 ? [`${old} old left`] : [])].join(', ');
}

/** Remarks on why a Deployment or a ReplicaSet is short of copies, beyond what the counts say. */
export function describeShortfall(object: KubeObject, copies: Copies): string[] {
  const warming = copies.ready - counter(object, 'availableReplicas');
  const failure = conditionOf(object, 'ReplicaFailure');
  return [
    warming > 0 && `${warming} not yet available`,
    failure?.status === 'True' && `pods are refused: ${failure.message || failure.reason}`,
  ].filter((remark) => remark !== false);
}
