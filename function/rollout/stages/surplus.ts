import { canServe, countServing, isIdle, isUnreachable } from '../availability.ts';
import type { StageFunction } from '../pass.ts';
import { limitsOf } from '../policy/budget.ts';
import { groupReplicas } from '../policy/groups.ts';
import { type Replica, type Retirement, withChanges } from '../replica.ts';

/** Marks each replica that the goal doesn't need for retirement, as soon as enough others serve. */
export const surplus: StageFunction = (pass, plan) => {
  const wanted = pass.spec.replicas;
  const groups = groupReplicas(pass, plan);
  // Usually a surplus replica stays until spec.replicas others serve. The replicas of an aborted revision
  // may be doing harm, so they go as soon as maxUnavailable allows.
  const minForOld = pass.target === pass.latest ? wanted : limitsOf(pass.spec).minAvailable;
  let serving = countServing(plan.replicas);

  const retire = (replica: Replica, isSurplus: boolean): Retirement | undefined => {
    if (isIdle(replica)) return isSurplus ? { minAvailable: 0, then: 'delete' } : undefined;
    const minAvailable = replica.upToDate ? wanted : minForOld;
    if (serving - Number(canServe(replica)) < minAvailable) return undefined;
    serving -= Number(canServe(replica));
    // Deleting a replica on an unreachable cluster would hang, and its pods would run on when the cluster returns.
    const mustPark = replica.eviction?.cause === 'failover' && isUnreachable(replica) && wanted > 0;
    const forced = wanted === 0 || (replica.eviction?.forced === true && replica.eviction.overdue);
    return { minAvailable, then: mustPark ? 'park' : 'delete', forced };
  };

  const changes = [
    ...groups.surplus.map((replica) => ({ ...replica, surplus: true, retirement: retire(replica, true) })),
    ...groups.unreplaced.map((replica) => ({ ...replica, retirement: retire(replica, false) })),
  ];
  return { replicas: withChanges(plan.replicas, changes) };
};
