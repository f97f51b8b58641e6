import { conditionOf } from '../../kube/condition.ts';
import type { KubeObject } from '../../kube/object.ts';
import { listAt } from '../../util/fields.ts';
import {
  copiesOf,
  counter,
  countsAreFull,
  countsAreFullQuery,
  describeReady,
  describeRollout,
} from '../counters.ts';
import { lagsQuery, outdated, statusLags, unreported } from '../generation.ts';
import { isFilled, someCondition, statusIs, statusQuery, whenever } from '../query.ts';
import type { Rule, Verdict } from '../verdict.ts';

const fullCounters = ['updatedReplicas', 'readyReplicas'] as const;

function judge(object: KubeObject): Verdict {
  const copies = copiesOf(object, counter(object, 'readyReplicas'));
  const facts = { serving: copies.ready > 0, copies };
  if (object.status === undefined) return { ...facts, ...unreported };
  // v0.8.0 writes no observedGeneration, so its absence can't count against the set.
  if (statusLags(object)) return { ...facts, ...outdated };

  const total = counter(object, 'replicas');
  const isUpdating = conditionOf(object, 'UpdateInProgress')?.status === 'True';
  const available = conditionOf(object, 'Available');
  const hasConditions = listAt(object.status, 'conditions').length > 0;
  const isFull = countsAreFull(object, fullCounters);
  if (isFull && !isUpdating && (available?.status === 'True' || !hasConditions)) {
    return { ...facts, phase: 'ready', message: '' };
  }
  // `replicas` also counts groups that have no pod yet, so only a ready group proves an old revision.
  if (isUpdating || copies.ready > copies.updated || total > copies.wanted) {
    return { ...facts, phase: 'rollingOut', message: describeRollout(copies, total) };
  }
  // Available is absent until it is first True.
  const wasAvailable = hasConditions ? available !== undefined : facts.serving;
  return {
    ...facts,
    phase: wasAvailable ? 'degraded' : 'starting',
    message: isFull ? 'its controller does not report it available' : describeReady(copies),
  };
}

export const leaderWorkerSet: Rule = {
  group: 'leaderworkerset.x-k8s.io',
  kind: 'LeaderWorkerSet',
  role: 'server',
  query: statusQuery(
    `!${lagsQuery('object.status')}`,
    countsAreFullQuery(fullCounters),
    `!${someCondition('object.status', ['UpdateInProgress'], statusIs('True'))}`,
    whenever(
      isFilled('object.status.conditions'),
      someCondition('object.status', ['Available'], statusIs('True')),
    ),
  ),
  judge,
};
