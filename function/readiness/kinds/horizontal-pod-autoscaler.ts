import { conditionOf, quote } from '../../kube/condition.ts';
import type { KubeObject } from '../../kube/object.ts';
import { listAt } from '../../util/fields.ts';
import { counter, counterQuery } from '../counters.ts';
import { lagsQuery, outdated, statusLags, unreported } from '../generation.ts';
import { anyOf, isFilled, someCondition, statusIs, statusQuery, valueOr } from '../query.ts';
import type { Rule, Verdict } from '../verdict.ts';

/** Why `ScalingActive` is False while the target is scaled to zero, which is no fault. */
const scaledToZeroReason = 'ScalingDisabled';

function phaseOf(object: KubeObject): Omit<Verdict, 'serving'> {
  // Most controllers write no observedGeneration, so its absence can't count against the autoscaler.
  if (statusLags(object)) return outdated;
  const ready = { phase: 'ready', message: '' } as const;
  const hasDecided = counter(object, 'desiredReplicas') > 0;
  // autoscaling/v1 has no conditions.
  if (listAt(object.status, 'conditions').length === 0) return hasDecided ? ready : unreported;

  const able = conditionOf(object, 'AbleToScale');
  const active = conditionOf(object, 'ScalingActive');
  const phase = hasDecided ? 'degraded' : 'starting';
  if (able?.status === 'False') return { phase, message: quote(able) };
  if (!active) return unreported;
  return active.status === 'True' || active.reason === scaledToZeroReason
    ? ready
    : { phase, message: quote(active) };
}

const isActiveQuery = someCondition(
  'object.status',
  ['ScalingActive'],
  anyOf(statusIs('True'), `${valueOr('c.reason', '""')} == "${scaledToZeroReason}"`),
);

export const horizontalPodAutoscaler: Rule = {
  group: 'autoscaling',
  kind: 'HorizontalPodAutoscaler',
  role: 'support',
  query: statusQuery(
    `!${lagsQuery('object.status')}`,
    `!${someCondition('object.status', ['AbleToScale'], statusIs('False'))}`,
    `(${isFilled('object.status.conditions')} ? ${isActiveQuery} : ${counterQuery('desiredReplicas')} > 0)`,
  ),
  judge: (object) => ({ serving: false, ...phaseOf(object) }),
};
