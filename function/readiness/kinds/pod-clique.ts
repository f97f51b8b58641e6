import type { KubeObject } from '../../kube/object.ts';
import { numberAt, stringAt } from '../../util/fields.ts';
import {
  copiesOf,
  counter,
  countsAreFull,
  countsAreFullQuery,
  describeReady,
  describeRollout,
} from '../counters.ts';
import { isCurrentQuery, whyNotCurrent } from '../generation.ts';
import { isUpdating, progressFields, updateHasEndedQueries } from '../grove-status.ts';
import { has, statusQuery, valueOr, whenever } from '../query.ts';
import type { Rule, Verdict } from '../verdict.ts';

const fullCounters = ['updatedReplicas', 'readyReplicas'] as const;

/** Whether the last update's template has become the current one. */
function hasAdoptedUpdate({ status }: KubeObject): boolean {
  const current = stringAt(status, 'currentPodTemplateHash') ?? '';
  return progressFields.every((field) => (stringAt(status, field, 'podTemplateHash') ?? current) === current);
}

const hasAdoptedUpdateQueries = progressFields.map((field) => {
  const target = `object.status.${field}.podTemplateHash`;
  return whenever(has(target), `${target} == ${valueOr('object.status.currentPodTemplateHash', '""')}`);
});

function judge(object: KubeObject): Verdict {
  const copies = copiesOf(object, counter(object, 'readyReplicas'));
  const needed = numberAt(object.spec, 'minAvailable') ?? copies.wanted;
  const facts = { serving: copies.ready >= Math.max(needed, 1), copies };
  const total = counter(object, 'replicas');
  const rollingOut: Verdict = { ...facts, phase: 'rollingOut', message: describeRollout(copies, total) };
  if (isUpdating(object)) return rollingOut;
  const notCurrent = whyNotCurrent(object);
  if (notCurrent) return { ...facts, ...notCurrent };

  if (!hasAdoptedUpdate(object)) {
    // An update that has just finished also has the old hash for a moment, but its pods are counted.
    if (copies.updated > 0 || !facts.serving) return rollingOut;
    return {
      ...facts,
      phase: 'stalled',
      reason: 'UpdateStuck',
      message: `its update has ended, but no pod counts as updated; ${describeReady(copies)}`,
    };
  }
  if (countsAreFull(object, fullCounters)) return { ...facts, phase: 'ready', message: '' };
  if (copies.ready > copies.updated || total > copies.wanted) return rollingOut;
  return { ...facts, phase: 'starting', message: describeReady(copies) };
}

export const podClique: Rule = {
  group: 'grove.io',
  kind: 'PodClique',
  role: 'server',
  query: statusQuery(
    ...updateHasEndedQueries,
    ...hasAdoptedUpdateQueries,
    isCurrentQuery,
    countsAreFullQuery(fullCounters),
  ),
  judge,
};
