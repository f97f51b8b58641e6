/** How often the provider is to read each of a replica's Objects. A change of pace also has it read one at once. */
import type { Report } from '../../composition/handler.ts';
import type { Pace } from '../../composition/polling.ts';
import type { Cluster } from '../../scheduling/cluster.ts';
import { engineOfWorkloadKey, isScalingGroupKey, keys } from '../../workloads/keys.ts';

export function paceOf(
  key: string,
  { ready, conditions }: Pick<Report, 'ready' | 'conditions'>,
  cluster: Cluster | undefined,
): Pace | undefined {
  const isWell = ready && cluster?.unready === undefined;
  if (engineOfWorkloadKey(key) !== undefined) return isWell ? 'engine' : 'close';
  // Ready rests on these mirrors. A read that fails on a dark cluster marks one as stale until it has been read again.
  if (isScalingGroupKey(key) || key === keys.picker || key === keys.route)
    return isWell ? undefined : 'close';
  // The provider retries every failed read, and each failure wakes the replica, so the rest are spared an outage.
  return ready || conditions.some(({ reason }) => reason === 'ClusterUnreachable') ? undefined : 'close';
}
