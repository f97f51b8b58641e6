import { conditionOf } from '../../kube/condition.ts';
import type { KubeObject } from '../../kube/object.ts';
import { at } from '../../util/fields.ts';
import { counter } from '../counters.ts';
import { someCondition, statusIs, statusQuery } from '../query.ts';
import type { Rule, Verdict } from '../verdict.ts';

/** `FailureTarget` comes first, while the pods are still being stopped. */
const failureTypes = ['Failed', 'FailureTarget'];

function isSuspended(object: KubeObject): boolean {
  return at(object.spec, 'suspend') === true || conditionOf(object, 'Suspended')?.status === 'True';
}

function describeProgress(object: KubeObject): string {
  // A Pending pod counts as active too.
  const state = counter(object, 'active') > 0 ? 'it has an active pod' : 'it has no active pod';
  const failed = counter(object, 'failed');
  return failed > 0 ? `${state}, after ${failed} that failed` : state;
}

/** A Job has no `observedGeneration`: its template is immutable, so any outcome is the current spec's. */
function judge(object: KubeObject): Verdict {
  const failure = failureTypes.map((type) => conditionOf(object, type)).find((c) => c?.status === 'True');
  if (failure) {
    const { reason, message } = failure;
    return {
      phase: 'failed',
      serving: false,
      ...(reason && { reason }),
      message: message || 'it has failed',
    };
  }
  if (conditionOf(object, 'Complete')?.status === 'True')
    return { phase: 'ready', serving: false, message: '' };
  return isSuspended(object)
    ? { phase: 'starting', serving: false, paused: true, message: 'it is suspended' }
    : { phase: 'starting', serving: false, message: describeProgress(object) };
}

export const job: Rule = {
  group: 'batch',
  kind: 'Job',
  role: 'run',
  query: statusQuery(
    someCondition('object.status', ['Complete'], statusIs('True')),
    `!${someCondition('object.status', failureTypes, statusIs('True'))}`,
  ),
  judge,
};
