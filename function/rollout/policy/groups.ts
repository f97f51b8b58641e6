/** Sorts the replicas by what the goal needs of each: which stay, which are updated and which go. */
import { isRejection } from '../../scheduling/rejection.ts';
import { chooseToRemove } from '../../scheduling/scale-down.ts';
import { canServe, isIdle, isLost, isWithdrawn } from '../availability.ts';
import type { Pass, Plan } from '../pass.ts';
import { revisionOn } from '../replica-spec.ts';
import type { Replica } from '../replica.ts';

/** Every replica is in exactly one group. `toUpdate`, `surplus` and `unreplaced` are in the order to act on them. */
export interface ReplicaGroups {
  /** On the target revision, and wanted. */
  upToDate: Replica[];
  /** On an old revision, and wanted for now, as during a canary. */
  keptOld: Replica[];
  /** On an old revision, and still to be updated in place or replaced. */
  toUpdate: Replica[];
  /** Not wanted, because a replacement has been placed or the deployment has shrunk. */
  surplus: Replica[];
  /** Evicted, with no replacement placed yet. */
  unreplaced: Replica[];
}

/**
 * Higher is better to keep. One that has only just gone down ranks above one that has yet to start, since it holds its
 * devices and may be back soon. A withdrawn replica ranks low, so that the next pass picks the same one to go.
 */
function valueOf(replica: Replica): number {
  if (isIdle(replica)) return replica.failure ? 0 : isLost(replica) ? 2 : 1;
  if (!canServe(replica)) return isWithdrawn(replica) ? 3 : 4;
  if (isWithdrawn(replica) || !replica.observedEndpoint) return 5;
  return replica.health.unready ? 6 : 7;
}

/** The `count` replicas that would be missed least, in that order. `isPreferred` keeps one of two that tie. */
export function leastValuable(
  replicas: readonly Replica[],
  count: number,
  isPreferred: (replica: Replica) => boolean = () => false,
): Replica[] {
  return chooseToRemove(replicas, count, (replica) => 2 * valueOf(replica) + Number(isPreferred(replica)));
}

function without<T>(all: readonly T[], removed: readonly T[]): T[] {
  const gone = new Set(removed);
  return all.filter((item) => !gone.has(item));
}

/** Whether the target revision could run on the replica's cluster and pools. */
export function fitsTarget({ targetFit }: Replica): boolean {
  return targetFit !== undefined && !isRejection(targetFit);
}

export function groupReplicas({ stable }: Pass, { goal, replicas }: Plan): ReplicaGroups {
  const evicted = replicas.filter(({ eviction }) => eviction);
  const onTarget = replicas.filter(({ eviction, upToDate }) => !eviction && upToDate);
  const old = replicas.filter(({ eviction, upToDate }) => !eviction && !upToDate);

  const excess = leastValuable(onTarget, onTarget.length - goal.targetReplicas);
  const upToDate = without(onTarget, excess);
  // If some old replicas stay, they should be the stable revision's. If none does, keep those that can be updated in
  // place for longest, since the others need a replacement in any case.
  const isStable = ({ desired }: Replica): boolean => revisionOn(desired) === stable?.id;
  const ranked = leastValuable(old, old.length, goal.oldReplicas > 0 ? isStable : fitsTarget);
  const unwanted = ranked.slice(0, Math.max(0, old.length - goal.oldReplicas));
  const keptOld = ranked.slice(unwanted.length);

  // An unwanted old replica is updated if the target still lacks a replica. Otherwise it has been replaced already.
  const missing = goal.targetReplicas - upToDate.length;
  const replaced = unwanted.slice(0, Math.max(0, unwanted.length - missing));
  const toUpdate = unwanted.slice(replaced.length);
  // An evicted replica is surplus only if the goal can be met without it.
  const stillMissing = missing - toUpdate.length + goal.oldReplicas - keptOld.length;
  const evictedSurplus = leastValuable(evicted, evicted.length - stillMissing);
  return {
    upToDate,
    keptOld,
    toUpdate,
    surplus: [...evictedSurplus, ...replaced, ...excess],
    unreplaced: leastValuable(without(evicted, evictedSurplus), stillMissing),
  };
}
