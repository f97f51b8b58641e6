import { conditionOf } from '../../kube/condition.ts';
import type { KubeObject } from '../../kube/object.ts';
import { at, stringAt } from '../../util/fields.ts';
import {
  copiesOf,
  counter,
  countsAreFull,
  countsAreFullQuery,
  describeReady,
  describeRollout,
  describeShortfall,
  readyOrAvailable,
} from '../counters.ts';
import { isCurrentQuery, whyNotCurrent } from '../generation.ts';
import { pausedBy } from '../pauses.ts';
import { statusQuery } from '../query.ts';
import type { Copies, Phase, Rule, Verdict } from '../verdict.ts';

// During a surge of one copy, both of these can equal the wanted count, and the old pod shows only in `replicas`.
// The Available condition is not used, because it is True with no pod ready if `maxUnavailable` allows that.
const fullCounters = ['updatedReplicas', 'availableReplicas'] as const;

function phaseWhenShort(object: KubeObject, copies: Copies): Phase {
  const progress = conditionOf(object, 'Progressing')?.reason;
  if (progress === 'ProgressDeadlineExceeded') return 'stalled';
  const total = counter(object, 'replicas');
  if (total > Math.min(copies.updated, copies.wanted)) return 'rollingOut';
  // Under the Recreate strategy, the previous rollout's reason stays while the controller waits for the old pods
  // to go.
  const isRecreating = stringAt(object.spec, 'strategy', 'type') === 'Recreate' && total === 0;
  if (progress === 'NewReplicaSetAvailable') return isRecreating ? 'rollingOut' : 'degraded';
  if (progress === undefined || progress === 'DeploymentPaused') {
    return copies.ready > 0 ? 'degraded' : 'starting';
  }
  // Once the old pods are gone, only the revision tells a rollout from a first start.
  const revision = stringAt(object.metadata.annotations, 'deployment.kubernetes.io/revision');
  const isFirstStart = revision === undefined ? copies.ready === 0 : revision === '1';
  return isFirstStart ? 'starting' : 'rollingOut';
}

function isPaused(object: KubeObject): boolean {
  return (
    at(object.spec, 'paused') === true || conditionOf(object, 'Progressing')?.reason === 'DeploymentPaused'
  );
}

function judge(object: KubeObject): Verdict {
  const copies = copiesOf(object, readyOrAvailable(object));
  const facts = { serving: copies.ready > 0, copies };
  const notCurrent = whyNotCurrent(object);
  if (notCurrent) return { ...facts, ...notCurrent };
  if (countsAreFull(object, fullCounters)) return { ...facts, phase: 'ready', message: '' };

  const phase = phaseWhenShort(object, copies);
  const isChanging = phase === 'rollingOut' || phase === 'stalled';
  const counts = isChanging ? describeRollout(copies, counter(object, 'replicas')) : describeReady(copies);
  const message = [counts, ...describeShortfall(object, copies)].join('; ');
  if (phase !== 'stalled')
    return pausedBy(isPaused(object) ? 'it is paused' : undefined, { ...facts, phase, message });
  return {
    ...facts,
    phase,
    reason: 'ProgressDeadlineExceeded',
    message: `its progress deadline has passed with ${message}`,
  };
}

export const deployment: Rule = {
  group: 'apps',
  kind: 'Deployment',
  role: 'server',
  query: statusQuery(isCurrentQuery, countsAreFullQuery(fullCounters)),
  judge,
};
