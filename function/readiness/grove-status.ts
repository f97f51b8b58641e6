/** What the rules for Grove's kinds have in common. */
import type { KubeObject } from '../kube/object.ts';
import { at } from '../util/fields.ts';
import {
  copiesOf,
  counter,
  countsAreFull,
  countsAreFullQuery,
  describeReady,
  describeRollout,
} from './counters.ts';
import { isCurrentQuery, whyNotCurrent } from './generation.ts';
import { has, statusQuery, whenever } from './query.ts';
import type { Rule, Verdict } from './verdict.ts';

/** Grove writes the first field up to v0.1.0-alpha.6, the second from alpha.9, and both in the versions between. */
export const progressFields = ['rollingUpdateProgress', 'updateProgress'];
const fullCounters = ['updatedReplicas', 'availableReplicas'] as const;

/** Progress stays in status after an update, so only a missing end time means that one is under way. */
export function isUpdating({ status }: KubeObject): boolean {
  return progressFields.some(
    (field) => at(status, field) !== undefined && at(status, field, 'updateEndedAt') === undefined,
  );
}

export const updateHasEndedQueries = progressFields.map((field) =>
  whenever(has(`object.status.${field}`), `has(object.status.${field}.updateEndedAt)`),
);

function judge(object: KubeObject): Verdict {
  const copies = copiesOf(object, counter(object, 'availableReplicas'));
  const facts = { serving: copies.ready > 0, copies };
  // `status.replicas` only echoes the spec, and `updatedReplicas` counts only available copies.
  const rollingOut: Verdict = {
    ...facts,
    phase: 'rollingOut',
    message: describeRollout(copies, copies.ready),
  };
  // This is checked before the generation, because a set's `observedGeneration` lags for the whole of an update.
  if (isUpdating(object)) return rollingOut;
  const notCurrent = whyNotCurrent(object);
  if (notCurrent) return { ...facts, ...notCurrent };
  if (countsAreFull(object, fullCounters)) return { ...facts, phase: 'ready', message: '' };
  if (copies.ready > copies.updated || copies.ready >= copies.wanted) return rollingOut;
  return { ...facts, phase: facts.serving ? 'degraded' : 'starting', message: describeReady(copies) };
}

/** Sets and scaling groups report alike; they differ in what a copy is. */
export function groveRule(kind: string): Rule {
  return {
    group: 'grove.io',
    kind,
    role: 'server',
    query: statusQuery(...updateHasEndedQueries, isCurrentQuery, countsAreFullQuery(fullCounters)),
    judge,
  };
}
