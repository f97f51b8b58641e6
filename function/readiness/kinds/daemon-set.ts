import type { KubeObject } from '../../kube/object.ts';
import { counter, counterQuery, describeReady, describeRollout } from '../counters.ts';
import { isCurrentQuery, whyNotCurrent } from '../generation.ts';
import { pausedBy, updatesOnDelete, waitsForDeletion } from '../pauses.ts';
import { statusQuery } from '../query.ts';
import type { Rule, Verdict } from '../verdict.ts';

const wantedCounter = 'desiredNumberScheduled';
const fullCounters = ['updatedNumberScheduled', 'numberAvailable'];

/** A copy is a node's pod. With no eligible node it is ready and not serving, like a workload scaled to zero. */
function judge(object: KubeObject): Verdict {
  const copies = {
    wanted: counter(object, wantedCounter),
    ready: Math.max(counter(object, 'numberReady'), counter(object, 'numberAvailable')),
    updated: counter(object, 'updatedNumberScheduled'),
  };
  const serving = copies.ready > 0;
  const notCurrent = whyNotCurrent(object);
  // Until its controller has counted the nodes, zero wanted does not mean scaled to zero.
  if (notCurrent) return { serving, ...(copies.wanted > 0 && { copies }), ...notCurrent };
  const facts = { serving, copies };
  if (fullCounters.every((field) => counter(object, field) === copies.wanted)) {
    return { ...facts, phase: 'ready', message: '' };
  }
  const total = Math.max(counter(object, 'currentNumberScheduled'), copies.ready);
  if (total <= copies.updated) return { ...facts, phase: 'starting', message: describeReady(copies) };
  const isWaiting = updatesOnDelete(object) && copies.ready === copies.wanted;
  return pausedBy(isWaiting ? waitsForDeletion : undefined, {
    ...facts,
    phase: 'rollingOut',
    message: describeRollout(copies, total),
  });
}

export const daemonSet: Rule = {
  group: 'apps',
  kind: 'DaemonSet',
  role: 'server',
  query: statusQuery(
    isCurrentQuery,
    ...fullCounters.map((field) => `${counterQuery(field)} == ${counterQuery(wantedCounter)}`),
  ),
  judge,
};
