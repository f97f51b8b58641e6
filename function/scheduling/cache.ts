import { z } from 'zod';
import { type CacheClusterStatus, modelCache } from '../api/model-cache.ts';
import { parse } from '../api/parse.ts';
import { matchLabels } from '../api/schema.ts';
import { isTerminating, type KubeObject, type Labels } from '../kube/object.ts';
import { at } from '../util/fields.ts';
import { cacheClaimName } from '../workloads/names.ts';

/** A ModelCache as the things that mount it see it. */
export interface Cache {
  name: string;
  namespace: string;
  clusterLabels: Labels;
  /** The current repo and revision. Absent until this function has reconciled the cache. */
  weights?: string;
  clusters: ReadonlyMap<string, CacheClusterStatus>;
}

export interface Mount {
  claimName: string;
  /** Absent where the cache doesn't say. */
  namespace?: string;
  staged: boolean;
  failed: boolean;
}

/** Undefined for one that is being deleted, since its claims are going too. */
export function readCache(object: KubeObject | undefined): Cache | undefined {
  if (!object || isTerminating(object)) return undefined;
  const status = parse(modelCache.status, object.status, 'status').value;
  return {
    name: object.metadata.name ?? '',
    namespace: object.metadata.namespace ?? '',
    clusterLabels:
      parse(z.optional(matchLabels), at(object.spec, 'clusterSelector', 'matchLabels'), 'spec').value ?? {},
    weights: status?.weights,
    clusters: new Map(status?.clusters?.map((entry) => [entry.name, entry])),
  };
}

/** The claims that a cache has on a cluster. A status that lists none, as Modelplane's doesn't, means the plain one. */
export function mountsOn(cache: Cache, cluster: string): (Mount & { weights?: string })[] {
  const entry = cache.clusters.get(cluster);
  if (!entry) return [];
  const failed = entry.phase === 'Failed';
  return (
    entry.volumes?.map((volume) => ({ ...volume, failed: failed && volume.weights === cache.weights })) ?? [
      { claimName: cacheClaimName(cache.namespace, cache.name), staged: entry.phase === 'Ready', failed },
    ]
  );
}

export function mountOf(
  cache: Cache | undefined,
  cluster: string,
  weights: string | undefined,
): Mount | undefined {
  return cache && mountsOn(cache, cluster).find((mount) => mount.weights === weights);
}
