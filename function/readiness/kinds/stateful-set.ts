import type { KubeObject } from '../../kube/object.ts';
import { numberAt, stringAt } from '../../util/fields.ts';
import {
  copiesOf,
  counter,
  countsAreFull,
  countsAreFullQuery,
  describeReady,
  describeRollout,
  readyOrAvailable,
} from '../counters.ts';
import { isCurrentQuery, whyNotCurrent } from '../generation.ts';
import { type Pause, pausedBy, updatesOnDelete, waitsForDeletion } from '../pauses.ts';
import { statusQuery } from '../query.ts';
import type { Copies, Rule, Verdict } from '../verdict.ts';

// The revisions are not compared, because under OnDelete `currentRevision` stays old after every pod has been
// replaced.
const fullCounters = ['updatedReplicas', 'availableReplicas'] as const;

/**
 * The ready pods, or 0 if all of them are terminating. A terminating pod stays in `readyReplicas`, but is counted
 * in neither revision. Under OnDelete a live pod on a third revision looks the same, so there the count is
 * trusted.
 */
function readyPods(object: KubeObject): number {
  const ready = readyOrAvailable(object);
  const allAreTerminating =
    stringAt(object.status, 'updateRevision') !== undefined &&
    !updatesOnDelete(object) &&
    ready === counter(object, 'replicas') &&
    counter(object, 'currentReplicas') + counter(object, 'updatedReplicas') === 0;
  return allAreTerminating ? 0 : ready;
}

function pauseOf(object: KubeObject, { wanted, ready, updated }: Copies): Pause {
  if (ready !== wanted || updated >= wanted) return undefined;
  if (updatesOnDelete(object)) return waitsForDeletion;
  const partition = numberAt(object.spec, 'updateStrategy', 'rollingUpdate', 'partition') ?? 0;
  return updated >= wanted - partition ? `partition ${partition} holds the rest` : undefined;
}

function judge(object: KubeObject): Verdict {
  const copies = copiesOf(object, readyPods(object));
  const facts = { serving: copies.ready > 0, copies };
  const notCurrent = whyNotCurrent(object);
  if (notCurrent) return { ...facts, ...notCurrent };
  if (countsAreFull(object, fullCounters)) return { ...facts, phase: 'ready', message: '' };

  const total = counter(object, 'replicas');
  const isRevising = stringAt(object.status, 'currentRevision') !== stringAt(object.status, 'updateRevision');
  const rollingOut: Verdict = { ...facts, phase: 'rollingOut', message: describeRollout(copies, total) };
  if (isRevising && (copies.updated < copies.wanted || !updatesOnDelete(object))) {
    return pausedBy(pauseOf(object, copies), rollingOut);
  }
  if (total > copies.wanted || copies.ready > copies.updated) return rollingOut;
  return { ...facts, phase: 'starting', message: describeReady(copies) };
}

export const statefulSet: Rule = {
  group: 'apps',
  kind: 'StatefulSet',
  role: 'server',
  query: statusQuery(isCurrentQuery, countsAreFullQuery(fullCounters)),
  judge,
};
