/** Decides when a volume with old model weights can be deleted, from the replicas and deployments that use it. */
import { annotation } from '../../api/labels.ts';
import { modelDeployment } from '../../api/model-deployment.ts';
import { modelReplica } from '../../api/model-replica.ts';
import type { Call } from '../../composition/contract.ts';
import { identityOf, labelled } from '../../composition/handler.ts';
import type { KubeObject } from '../../kube/object.ts';
import { healthOf } from '../../rollout/observe/health.ts';
import { groupBy } from '../../util/collections.ts';
import { listAt, stringAt } from '../../util/fields.ts';
import { perObject } from '../../util/memo.ts';
import { mountedClaimName } from '../../workloads/names.ts';
import type { Identity } from '../../workloads/replica.ts';
import type { Volume } from './volumes.ts';

// These two are memoized because they are asked about the same list once for each cluster.
const byCluster = perObject((replicas: readonly KubeObject[]) =>
  groupBy(replicas, ({ spec }) => stringAt(spec, 'clusterName')),
);

/** A deployment's status lists the model weights that it may still start replicas on, or roll back to. */
const modelWeightsListedBy = perObject(
  (deployments: readonly KubeObject[]) =>
    new Set(deployments.flatMap(({ status }) => listAt(status, 'weights'))),
);

/** What may depend on a cache's volumes. */
export interface CacheUsers {
  /** The replicas that refer to the cache. */
  replicas: readonly KubeObject[];
  /** Every deployment in the cache's namespace. */
  deployments: readonly KubeObject[];
}

/** The replicas that refer to this cache, on one cluster or on all. Undefined until Crossplane has answered. */
export function lookUpCacheReplicas(
  { lookups, composite }: Call,
  cluster?: string,
): KubeObject[] | undefined {
  const { name, namespace } = identityOf(composite);
  const replicas = lookups.find(labelled(modelReplica, {}, namespace));
  if (!replicas) return undefined;
  const here = cluster === undefined ? replicas : (byCluster(replicas).get(cluster) ?? []);
  return here.filter(({ spec }) => stringAt(spec, 'modelCacheRef', 'name') === name);
}

/** Undefined until Crossplane has answered both lookups. */
export function lookUpCacheUsers(call: Call, cluster?: string): CacheUsers | undefined {
  const replicas = lookUpCacheReplicas(call, cluster);
  const deployments = call.lookups.find(labelled(modelDeployment, {}, identityOf(call.composite).namespace));
  return replicas && deployments && { replicas, deployments };
}

function claimOf({ name, namespace }: Identity, replica: KubeObject): string {
  return mountedClaimName(namespace, {
    name,
    claimName: stringAt(replica.spec, 'modelCacheRef', 'claimName'),
  });
}

/** The names of the claims that deployments have given these replicas to mount. */
export function mountedClaims(cache: Identity, replicas: readonly KubeObject[]): string[] {
  return replicas
    .filter(({ metadata }) => stringAt(metadata.annotations, annotation.weights) !== undefined)
    .map((replica) => claimOf(cache, replica));
}

/**
 * Whether a volume that is no longer the cache's current one must stay. `selected` is whether the cache still
 * selects the volume's cluster. While its users are unknown, every volume stays.
 */
export function isInUse(
  cache: Identity,
  volume: Volume,
  users: CacheUsers | undefined,
  selected: boolean,
): boolean {
  if (!users) return true;
  const { replicas, deployments } = users;

  // A replica's spec names only its new claim. Until its rollout ends, its old pods may read any filled volume.
  const mayRead = (replica: KubeObject): boolean =>
    claimOf(cache, replica) === volume.claimName ||
    (volume.filled && healthOf(replica).moving === 'RollingOut');
  return (selected && modelWeightsListedBy(deployments).has(volume.weights)) || replicas.some(mayRead);
}
