import { Allocator } from '../allocator.ts';
import { isWithdrawn } from '../availability.ts';
import type { StageFunction } from '../pass.ts';
import type { Goal } from '../policy/goal.ts';
import { groupReplicas } from '../policy/groups.ts';
import { countPlaced, describeShortfall } from '../policy/shortfall.ts';
import { type Replica, withheld } from '../replica.ts';
import { inOrder } from '../slots.ts';

/** New replicas of a revision that is yet to be verified get no endpoint. */
export function withheldIfUnverified({ unverified }: Goal, added: readonly Replica[]): Replica[] {
  return added.map((replica) =>
    unverified ? { ...replica, desired: withheld(replica.desired, 'unverified') } : replica,
  );
}

/** Adds the replicas that the goal lacks, except those that the `update` stage will make out of an old replica. */
export const placement: StageFunction = (pass, plan) => {
  const { target, stable, spec } = pass;
  const { goal } = plan;
  const { upToDate, keptOld, toUpdate, surplus } = groupReplicas(pass, plan);
  const allocator = new Allocator(pass, plan);

  const lacking = goal.targetReplicas - upToDate.length - (goal.isCanary ? 0 : toUpdate.length);
  const addedInstead = goal.isStalled && stable ? allocator.place(stable, lacking) : [];
  const missing = lacking - addedInstead.length;
  const added = withheldIfUnverified(goal, allocator.place(target, missing));
  let reserved = 0;
  while (added.length + reserved < missing && allocator.reserve(target)) reserved += 1;

  // Several old replicas may be deleted to fit one canary, and they finish draining at different times. The devices
  // of the first must stay free, so no old replica is recreated until the canary has been placed.
  const draining = keptOld.filter(isWithdrawn);
  const isFreeingDevices =
    added.length + reserved < missing && draining.length > 0 && allocator.willFit(target, draining);
  const oldRevision = stable ?? target;
  const addedOld = isFreeingDevices ? [] : allocator.place(oldRevision, goal.oldReplicas - keptOld.length);

  const replicas = inOrder([...plan.replicas, ...added, ...addedInstead, ...addedOld]);
  const notEvicted = replicas.filter(({ eviction }) => !eviction);
  const staying = notEvicted.filter((replica) => !surplus.includes(replica));
  const unplaced = added.length < missing ? target : oldRevision;
  const shortfall =
    notEvicted.length < spec.replicas
      ? describeShortfall(unplaced, allocator.rejections(unplaced), countPlaced(goal, staying), spec.replicas)
      : undefined;
  return { replicas, reserved, shortfall, ...allocator.result() };
};
