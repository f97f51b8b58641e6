import type { ReplicaRollout } from '../../api/model-replica.ts';
import { formatTime, secondsSince } from '../../kube/time.ts';
import { copiesDone } from '../../readiness/counters.ts';
import { sum } from '../../util/collections.ts';
import { digest } from '../../util/digest.ts';
import { numberAt } from '../../util/fields.ts';
import type { Part } from './parts.ts';

/** How long a controller that reports no generation is given to notice a new spec. */
const noticeSeconds = 15;

function stepsDone(parts: readonly Part[]): number {
  return sum(parts.map((part) => (part.applied ? 1 + Number(part.serving) + copiesDone(part.copies) : 0)));
}

function isChanging({ phase }: Part): boolean {
  return phase === 'rollingOut' || phase === 'stalled';
}

/** LeaderWorkerSet before v0.9.0: right after an edit its old status looks like a finished rollout. */
function reportsNoGeneration({ role, remote }: Part): boolean {
  return (
    role === 'engine' &&
    (remote?.metadata.generation ?? 1) > 1 &&
    numberAt(remote, 'status', 'observedGeneration') === undefined
  );
}

/** With no stored state, only the workloads can say whether they were ever ready. */
function stateFromEvidence(unready: readonly Part[]): ReplicaRollout['state'] {
  if (unready.some(isChanging)) return 'RollingOut';
  return unready.every(({ phase }) => phase === 'degraded') ? 'Complete' : 'Starting';
}

/**
 * Follows the change of spec that the replica is on. `Complete` means that the change has been fully
 * ready at least once. Undefined while there is nothing to run.
 */
export function trackRollout(
  parts: readonly Part[],
  stored: ReplicaRollout | undefined,
  now: number,
): ReplicaRollout | undefined {
  const workloads = parts.filter(({ role }) => role === 'engine' || role === 'picker');
  if (workloads.length === 0) return undefined;
  const revision = digest(workloads.map(({ manifest }) => manifest));
  const same = stored?.revision === revision ? stored : undefined;
  const judged = parts.filter(({ role }) => role !== 'support');
  const unready = judged.filter(({ phase }) => phase !== 'ready');

  let state = same?.state ?? (stored ? 'RollingOut' : stateFromEvidence(unready));
  if (state === 'Complete' && workloads.some(isChanging)) state = 'RollingOut';
  if (state === 'Complete') return { revision, state };

  // The best so far, so that a pod that keeps crashing doesn't keep restarting the clock.
  const progress = Math.max(stepsDone(judged), same?.progress ?? 0);
  const progressedAt =
    (progress <= (same?.progress ?? -1) ? same?.progressedAt : undefined) ?? formatTime(now);
  const silent = state === 'RollingOut' ? workloads.filter(reportsNoGeneration) : [];
  const noticed = same?.noticed === true || silent.some(({ applied, phase }) => applied && phase !== 'ready');
  const trusted = silent.length === 0 || noticed || secondsSince(progressedAt, now) >= noticeSeconds;
  if (unready.length === 0 && trusted) return { revision, state: 'Complete' };
  return { revision, state, progress, progressedAt, ...(noticed && { noticed }) };
}
