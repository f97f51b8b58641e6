import { annotation } from '../../api/labels.ts';
import { modelDeployment } from '../../api/model-deployment.ts';
import { modelReplica } from '../../api/model-replica.ts';
import type { Call } from '../../composition/contract.ts';
import { identityOf, labelled } from '../../composition/handler.ts';
import type { KubeObject } from '../../kube/object.ts';
import { healthOf } from '../../rollout/health.ts';
import { groupBy } from '../../util/collections.ts';
import { listAt, stringAt } from '../../util/fields.ts';
import { perObject } from '../../util/memo.ts';
import { mountedClaimName } from '../../workloads/names.ts';
import type { Volume } from './volumes.ts';

// Every cluster asks about the same two lists, so each is gone through once.
const byCluster = perObject((replicas: readonly KubeObject[]) =>
  groupBy(replicas, ({ spec }) => stringAt(spec, 'clusterName')),
);

/** A deployment lists the weights that it may still start replicas on, or return to. */
const listedWeights = perObject(
  (deployments: readonly KubeObject[]) =>
    new Set(deployments.flatMap(({ status }) => listAt(status, 'weights'))),
);

/** The replicas on a cluster that use this cache. Undefined while the lookup is unanswered. */
function usersOn({ lookups, composite }: Call, cluster: string): KubeObject[] | undefined {
  const { name, namespace } = identityOf(composite);
  const replicas = lookups.find(labelled(modelReplica, {}, namespace));
  if (!replicas) return undefined;
  const here = byCluster(replicas).get(cluster) ?? [];
  return here.filter(({ spec }) => stringAt(spec, 'modelCacheRef', 'name') === name);
}

function claimOf({ composite }: Call, replica: KubeObject): string {
  const { name, namespace } = identityOf(composite);
  return mountedClaimName(namespace, {
    name,
    claimName: stringAt(replica.spec, 'modelCacheRef', 'claimName'),
  });
}

/** The claims that deployments have given their replicas on a cluster. Undefined while the lookup is unanswered. */
export function mountedClaims(call: Call, cluster: string): string[] | undefined {
  return usersOn(call, cluster)
    ?.filter(({ metadata }) => stringAt(metadata.annotations, annotation.weights) !== undefined)
    .map((replica) => claimOf(call, replica));
}

/**
 * Whether a volume that is no longer the cache's current one must stay. `selected` is whether the cache still
 * selects its cluster. Everything stays while a lookup is unanswered.
 */
export function isInUse(call: Call, volume: Volume, selected: boolean): boolean {
  const replicas = usersOn(call, volume.cluster);
  const deployments = call.lookups.find(labelled(modelDeployment, {}, identityOf(call.composite).namespace));
  if (!replicas || !deployments) return true;

  // Until a replica has finished changing, its old pods may read any finished download.
  const mayRead = (replica: KubeObject): boolean =>
    claimOf(call, replica) === volume.claimName ||
    (volume.filled && healthOf(replica).moving === 'RollingOut');
  return (selected && listedWeights(deployments).has(volume.weights)) || replicas.some(mayRead);
}
