import { conditionOf } from '../../kube/condition.ts';
import type { KubeObject } from '../../kube/object.ts';
import { at, listAt, stringAt } from '../../util/fields.ts';
import { copiesOf, counter, counterQuery, describeReady, describeRollout, wantedQuery } from '../counters.ts';
import { outdated, unreported } from '../generation.ts';
import { type Pause, pausedBy } from '../pauses.ts';
import { has, onlyIf, statusQuery, valueOr, whenever } from '../query.ts';
import type { Rule, Verdict } from '../verdict.ts';

const fullCounters = ['updatedReplicas', 'availableReplicas'];
/** A Rollout that is paused with nothing left to roll out is as ready as a healthy one. */
const settledPhases = ['Healthy', 'Paused'];
/** With `workloadRef`, the generation of the workload that holds the template. */
const workloadGeneration = 'rollout.argoproj.io/workload-generation';

const text = ({ status }: KubeObject, field: string): string => stringAt(status, field) ?? '';
const textQuery = (field: string): string => valueOr(`object.status.${field}`, '""');

/** Argo Rollouts writes both of its observed generations as strings. */
function isCurrent(object: KubeObject): boolean {
  const { generation, annotations } = object.metadata;
  const referenced = at(object.spec, 'workloadRef') ? stringAt(annotations, workloadGeneration) : undefined;
  return (
    (generation === undefined || text(object, 'observedGeneration') === String(generation)) &&
    (referenced === undefined || text(object, 'workloadObservedGeneration') === referenced)
  );
}

const annotations = 'object.metadata.annotations';
const isCurrentQueries = [
  whenever(
    has('object.metadata.generation'),
    `${textQuery('observedGeneration')} == string(object.metadata.generation)`,
  ),
  whenever(
    onlyIf(
      onlyIf(has('object.spec.workloadRef'), has(annotations)),
      `"${workloadGeneration}" in ${annotations}`,
    ),
    `${textQuery('workloadObservedGeneration')} == ${annotations}["${workloadGeneration}"]`,
  ),
];

function failureOf(object: KubeObject): Pick<Verdict, 'phase' | 'reason' | 'message'> | undefined {
  const message = text(object, 'message');
  const progress = conditionOf(object, 'Progressing');
  const invalid = conditionOf(object, 'InvalidSpec');
  // Status repeats the deciding condition as "Reason: message".
  const says = (reason: string): boolean => progress?.reason === reason || message.startsWith(`${reason}:`);
  const detail = message.replace(/^\w+: /, '');

  if (invalid?.status === 'True' || says('InvalidSpec')) {
    const why = invalid?.message || detail;
    return { phase: 'failed', reason: 'InvalidSpec', message: `its spec is invalid${why && `: ${why}`}` };
  }
  if (at(object.status, 'abort') === true || says('RolloutAborted')) {
    const why = message.startsWith('RolloutAborted:') ? `: ${detail}` : '';
    return { phase: 'failed', reason: 'RolloutAborted', message: `its update was aborted${why}` };
  }
  if (says('ProgressDeadlineExceeded')) {
    return {
      phase: 'stalled',
      reason: 'ProgressDeadlineExceeded',
      message: 'its progress deadline has passed',
    };
  }
  if (text(object, 'phase') !== 'Degraded') return undefined;
  return { phase: 'stalled', message: message || 'its controller reports it degraded' };
}

/**
 * Why the Rollout is paused, if it is. The phase alone is not enough: after a promotion, which clears
 * `pauseConditions` and leaves `controllerPause`, a routing error can stop the controller from writing status. The
 * phase then stays Paused indefinitely, though nobody is pausing it.
 */
function pauseOf(object: KubeObject): Pause {
  const [first] = listAt(object.status, 'pauseConditions');
  const reason = stringAt(first, 'reason');
  if (reason) return `it is paused (${reason})`;
  const saysPaused = text(object, 'phase') === 'Paused' && at(object.status, 'controllerPause') !== true;
  return at(object.spec, 'paused') === true || saysPaused ? 'it is paused' : undefined;
}

function judge(object: KubeObject): Verdict {
  const copies = copiesOf(object, counter(object, 'availableReplicas'));
  const facts = { serving: copies.ready > 0, copies };
  if (object.status === undefined) return { ...facts, ...unreported };
  if (!isCurrent(object))
    return { ...facts, ...(text(object, 'observedGeneration') ? outdated : unreported) };

  const isPromoted = text(object, 'stableRS') === text(object, 'currentPodHash');
  const isFull = fullCounters.every((field) => counter(object, field) === copies.wanted);
  if (isPromoted && isFull && settledPhases.includes(text(object, 'phase'))) {
    return { ...facts, phase: 'ready', message: '' };
  }
  const failure = failureOf(object);
  if (failure) return { ...facts, ...failure };

  const total = counter(object, 'replicas');
  const isChanging = !isPromoted || isFull || total > Math.min(copies.updated, copies.wanted);
  const pause = pauseOf(object);
  const counts = isChanging ? describeRollout(copies, total) : describeReady(copies);
  const remark = text(object, 'phase') === 'Progressing' ? text(object, 'message') : '';
  return pausedBy(pause, {
    ...facts,
    phase: isChanging ? 'rollingOut' : 'starting',
    message: [counts, remark].filter(Boolean).join('; '),
  });
}

export const argoRollout: Rule = {
  group: 'argoproj.io',
  kind: 'Rollout',
  role: 'server',
  query: statusQuery(
    ...isCurrentQueries,
    `${textQuery('phase')} in ${JSON.stringify(settledPhases)}`,
    `${textQuery('stableRS')} == ${textQuery('currentPodHash')}`,
    ...fullCounters.map((field) => `${counterQuery(field)} == ${wantedQuery}`),
  ),
  judge,
};
