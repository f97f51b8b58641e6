/** Settles a race: two deployments that placed at the same moment can both be promised the same devices. */
import type { GpuPool } from '../api/inference-cluster.ts';
import { conditionOf } from '../kube/condition.ts';
import { isTerminating, type KubeObject } from '../kube/object.ts';
import { sortBy } from '../util/collections.ts';
import { canAdmit, type Claim, mergeClaims } from './admission.ts';
import { claimsOf, hasServed, occupancyOf } from './claims.ts';
import type { SelectorBudgets } from './selector-budgets.ts';

/**
 * A replica that has served never loses, even while it restarts or is down: admission assumes the worst spread of pods,
 * and would refuse it the very node that it is on. Nor does one whose state is unknown, or that is yet to be stored.
 */
export function mayLoseRace(replica: KubeObject): boolean {
  return (
    replica.metadata.creationTimestamp !== undefined &&
    !isTerminating(replica) &&
    (conditionOf(replica, 'ModelServing')?.status ?? 'False') === 'False' &&
    !hasServed(replica)
  );
}

function admits(pools: readonly GpuPool[], existing: readonly Claim[], added: readonly Claim[]): boolean {
  return pools.every((pool) => canAdmit(pool, existing, added));
}

/**
 * The replicas of ours that were promised devices which others have a better claim to. Two deployments that
 * placed at the same moment rank the same list, so exactly one of them deletes its replica.
 */
export function raceLosers(
  replicas: readonly KubeObject[],
  pools: readonly GpuPool[],
  isOwn: (replica: KubeObject) => boolean,
  budgets: SelectorBudgets,
): KubeObject[] {
  const ranked = sortBy(
    replicas.filter((replica) => !isTerminating(replica)),
    (replica) => {
      const { creationTimestamp = '', namespace = '', name = '' } = replica.metadata;
      return [mayLoseRace(replica), creationTimestamp, namespace, name];
    },
  );
  const losers: KubeObject[] = [];
  let [everyone, ours]: [Claim[], Claim[]] = [[], []];
  for (const replica of ranked) {
    const contends = mayLoseRace(replica);
    const claims = claimsOf(occupancyOf(replica) ?? [], pools, contends, budgets);
    if (contends && !admits(pools, everyone, claims)) {
      // If it doesn't fit even with only our own replicas there, the pool has shrunk and no rival is to blame.
      if (isOwn(replica) && admits(pools, ours, claims)) losers.push(replica);
      continue;
    }
    everyone = mergeClaims([...everyone, ...claims]);
    if (isOwn(replica)) ours = mergeClaims([...ours, ...claims]);
  }
  return losers;
}
