import type { GpuPool } from '../api/inference-cluster.ts';
import { conditionOf } from '../kube/condition.ts';
import { isTerminating, type KubeObject } from '../kube/object.ts';
import { sortBy } from '../util/collections.ts';
import { stringAt } from '../util/fields.ts';
import { claimsOf, occupancyOf } from './claims.ts';
import { type Claim, hasRoom, merged } from './ledger.ts';

/** Only a stored replica that has yet to come up can lose its place. */
export function mayLoseRace(replica: KubeObject): boolean {
  return (
    replica.metadata.creationTimestamp !== undefined &&
    !isTerminating(replica) &&
    (conditionOf(replica, 'ModelServing')?.status ?? 'False') === 'False' &&
    stringAt(replica, 'status', 'rollout', 'state') !== 'Complete'
  );
}

function admits(pools: readonly GpuPool[], existing: readonly Claim[], added: readonly Claim[]): boolean {
  return pools.every((pool) => hasRoom(pool, existing, added));
}

/**
 * The replicas of ours that were promised devices which others have a better claim to. Two deployments that
 * placed at the same moment rank the same list, so exactly one of them gives way.
 */
export function raceLosers(
  replicas: readonly KubeObject[],
  pools: readonly GpuPool[],
  isOwn: (replica: KubeObject) => boolean,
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
    const claims = claimsOf(occupancyOf(replica) ?? [], pools, contends);
    if (contends && !admits(pools, everyone, claims)) {
      // A pool that has shrunk under a deployment's own replicas is no race.
      if (isOwn(replica) && admits(pools, ours, claims)) losers.push(replica);
      continue;
    }
    everyone = merged([...everyone, ...claims]);
    if (isOwn(replica)) ours = merged([...ours, ...claims]);
  }
  return losers;
}
