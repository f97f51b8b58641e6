/** Tracks a replica's own rollout in `status.rollout`, which gives its progress deadline a start time. */
import type { ReplicaRollout } from '../../api/model-replica.ts';
import { withoutOwner } from '../../composition/owner-labels.ts';
import { formatTime, secondsSince } from '../../kube/time.ts';
import { copiesDone } from '../../readiness/counters.ts';
import { sum } from '../../util/collections.ts';
import { digest } from '../../util/digest.ts';
import { numberAt } from '../../util/fields.ts';
import type { Component } from './components.ts';

/** How long a controller that reports no generation is given to notice a new spec. */
const noticeSeconds = 15;

/** A score that rises as components are applied, start to serve and gain copies. Any rise counts as progress. */
function stepsDone(components: readonly Component[]): number {
  return sum(
    components.map(({ verdict: { applied, serving, copies } }) =>
      applied ? 1 + Number(serving) + copiesDone(copies) : 0,
    ),
  );
}

function isChanging({ verdict: { phase } }: Component): boolean {
  return phase === 'rollingOut' || phase === 'stalled';
}

/**
 * LeaderWorkerSet before v0.9.0 writes no `observedGeneration`, so right after an edit its old status looks like a
 * finished rollout.
 */
function reportsNoGeneration({ type, verdict: { remote } }: Component): boolean {
  return (
    type === 'engine' &&
    (remote?.metadata.generation ?? 1) > 1 &&
    numberAt(remote, 'status', 'observedGeneration') === undefined
  );
}

/** With no stored state, only the workloads can say whether they were ever ready. */
function stateFromEvidence(unready: readonly Component[]): ReplicaRollout['state'] {
  if (unready.some(isChanging)) return 'RollingOut';
  return unready.every(({ verdict: { phase } }) => phase === 'degraded') ? 'Complete' : 'Starting';
}

/**
 * Follows the rollout of the replica's current spec. `Complete` means that the replica has been fully ready on
 * this spec at least once. Undefined while there is nothing to run.
 */
export function trackRollout(
  components: readonly Component[],
  stored: ReplicaRollout | undefined,
  now: number,
): ReplicaRollout | undefined {
  const workloads = components.filter(({ type }) => type === 'engine' || type === 'picker');
  if (workloads.length === 0) return undefined;
  const revision = digest(workloads.map(({ manifest }) => manifest && withoutOwner(manifest)));
  const same = stored?.revision === revision ? stored : undefined;
  const required = components.filter(({ type }) => type !== 'support');
  const unready = required.filter(({ verdict: { phase } }) => phase !== 'ready');

  let state = same?.state ?? (stored ? 'RollingOut' : stateFromEvidence(unready));
  if (state === 'Complete' && workloads.some(isChanging)) state = 'RollingOut';
  if (state === 'Complete') return { revision, state };

  // Keep the highest score so far, so that a pod that keeps crashing and recovering doesn't restart the deadline.
  const progress = Math.max(stepsDone(required), same?.progress ?? 0);
  const progressedAt =
    (progress <= (same?.progress ?? -1) ? same?.progressedAt : undefined) ?? formatTime(now);
  // A workload that reports no generation is believed once it has been seen to react, or after a short wait.
  const withoutGeneration = state === 'RollingOut' ? workloads.filter(reportsNoGeneration) : [];
  const noticed =
    same?.noticed === true ||
    withoutGeneration.some(({ verdict: { applied, phase } }) => applied && phase !== 'ready');
  const trusted =
    withoutGeneration.length === 0 || noticed || secondsSince(progressedAt, now) >= noticeSeconds;
  if (unready.length === 0 && trusted) return { revision, state: 'Complete' };
  return { revision, state, progress, progressedAt, ...(noticed && { noticed }) };
}
