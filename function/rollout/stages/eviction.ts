import { canServe, countServing, isIdle } from '../availability.ts';
import type { StageFunction } from '../pass.ts';
import { leastValuable } from '../policy/groups.ts';
import { type Replica, withChanges } from '../replica.ts';
import { describeReplica } from '../slots.ts';

function isStarting(replica: Replica): boolean {
  const { eviction, surplus, health } = replica;
  return !eviction && !surplus && !canServe(replica) && health.moving !== undefined && !health.stall;
}

/**
 * Ends a drain that has no replacement to wait for. Once the grace period has run out, it marks the drained replicas
 * for retirement one at a time, whatever maxUnavailable says. Only a forced drain takes the last one that serves.
 */
export const eviction: StageFunction = (_pass, { replicas }) => {
  const drained = replicas.filter(({ eviction }) => eviction?.cause === 'drain');
  if (drained.some(({ retirement }) => retirement)) return {};
  const haveReplacements =
    drained.every(({ surplus }) => surplus) && replicas.filter(isStarting).length >= drained.length;
  if (haveReplacements) return {};

  const overdue = drained.filter(({ eviction }) => eviction?.overdue);
  const serving = countServing(replicas);
  const next = leastValuable(overdue, overdue.length).find(
    (replica) => replica.eviction?.forced === true || isIdle(replica) || serving > Number(canServe(replica)),
  );
  if (next) {
    const forced = next.eviction?.forced;
    const minAvailable = forced === true || isIdle(next) ? 0 : 1;
    return {
      replicas: withChanges(replicas, [{ ...next, retirement: { minAvailable, then: 'delete', forced } }]),
    };
  }

  const [last] = overdue;
  if (!last) return { waitingFor: 'timer' };
  const role = canServe(last)
    ? 'is the last replica that can serve'
    : 'may still be serving, while no other replica is known to';
  const message =
    `${describeReplica(last)} ${role}, and has nowhere to go. Add room elsewhere, ` +
    `remove the taint, or set spec.drain.force on InferenceCluster ${last.cluster} to take the model down`;
  return { fail: { reason: 'DrainBlocked', message } };
};
