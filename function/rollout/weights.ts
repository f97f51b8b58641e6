import { annotation } from '../api/labels.ts';
import type { KubeObject } from '../kube/object.ts';
import { type Cache, mountOf } from '../scheduling/cache.ts';
import { fieldsAt, stringAt } from '../util/fields.ts';
import { cacheClaimName } from '../workloads/names.ts';
import type { Replica } from './replica.ts';

export function weightsOf(replica: KubeObject | undefined): string | undefined {
  return stringAt(replica?.metadata.annotations, annotation.weights);
}

/** A cache's new weights become a new revision once they are on every cluster where replicas mount the old ones. */
export function weightsToRun(
  cacheName: string | undefined,
  cache: Cache | undefined,
  replicas: readonly Replica[],
  lastTarget: string | undefined,
): string | undefined {
  const mounting = replicas.filter(
    ({ observed }) => stringAt(observed?.spec, 'modelCacheRef', 'name') === cacheName,
  );
  const mounted = mounting.map(({ observed }) => weightsOf(observed));
  const running = mounted.includes(lastTarget) ? lastTarget : mounted.find(Boolean);
  const isLacking = ({ cluster }: Replica): boolean =>
    cache?.clusters.get(cluster)?.phase !== undefined && !mountOf(cache, cluster, cache.weights)?.staged;
  const canMove = cache?.weights !== undefined && !mounting.some(isLacking);
  return canMove ? cache.weights : (running ?? cache?.weights);
}

/** What a replica on a cluster should mount. Where the cache has no such claim, or is gone, it keeps its own. */
export function weightsOn(
  { cache, weights }: { cache: Cache | undefined; weights: string | undefined },
  cluster: string,
  observed?: KubeObject,
): { weights?: string; claimName?: string } {
  const claimName = mountOf(cache, cluster, weights)?.claimName;
  if (cache && claimName !== undefined) {
    const isPlain = claimName === cacheClaimName(cache.namespace, cache.name);
    return { weights, claimName: isPlain ? undefined : claimName };
  }
  const reference = fieldsAt(observed?.spec, 'modelCacheRef');
  const isSameCache = cache ? stringAt(reference, 'name') === cache.name : weights !== undefined;
  return isSameCache
    ? { weights: weightsOf(observed), claimName: stringAt(reference, 'claimName') }
    : { weights };
}
