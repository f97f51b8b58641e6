import { annotation, label } from '../../api/labels.ts';
import type { CacheClusterStatus, CacheVolume } from '../../api/model-cache.ts';
import type { Call } from '../../composition/contract.ts';
import { identityOf } from '../../composition/handler.ts';
import { held, ownObserved } from '../../composition/hold.ts';
import { isTerminating, type KubeObject } from '../../kube/object.ts';
import { judgeObject, manifestOf, type ObjectVerdict } from '../../readiness/provider-object.ts';
import { stringAt } from '../../util/fields.ts';
import { cacheClaimName } from '../../workloads/names.ts';

const claimPrefix = 'pvc-';

/** One claim, which holds one repo and revision for good. */
export interface Volume extends CacheVolume {
  key: string;
  cluster: string;
  /** A download has filled it, as far as is known. It is `staged` only if it can also be mounted now. */
  filled: boolean;
  observed?: KubeObject;
  claim?: ObjectVerdict;
}

export function clusterOf(object: KubeObject): string | undefined {
  return stringAt(object.metadata.annotations, label.cluster);
}

/** Identifies the claim itself, so that an empty one made in its place doesn't inherit its download. */
export function stampOf(claim: ObjectVerdict | undefined): string {
  return claim?.remote?.metadata.uid ?? 'true';
}

export function isUsable(claim: ObjectVerdict | undefined): boolean {
  return claim?.serving === true && claim.phase !== 'terminating';
}

/** The claims that exist. One that Modelplane made says nothing of itself, and is taken for the current weights. */
export function observedVolumes(
  call: Call,
  currentWeights: string,
  stored: ReadonlyMap<string, CacheClusterStatus>,
): Volume[] {
  const cache = identityOf(call.composite);
  return [...ownObserved(call)]
    .filter(([key]) => key.startsWith(claimPrefix))
    .map(([key, observed]) => {
      const { annotations } = observed.metadata;
      const cluster = clusterOf(observed) ?? key.slice(claimPrefix.length);
      const weights = stringAt(annotations, annotation.weights);
      const claim = judgeObject(held(observed), observed);
      const stamp = stringAt(annotations, annotation.downloaded);
      const filled =
        weights === undefined
          ? stored.get(cluster)?.phase === 'Ready'
          : stamp !== undefined && (!claim.remote || stamp === stampOf(claim));
      const { name = cacheClaimName(cache.namespace, cache.name), namespace = cache.namespace } =
        manifestOf(observed)?.metadata ?? {};
      const staged = filled && isUsable(claim) && !isTerminating(observed);
      return {
        key,
        cluster,
        observed,
        claim,
        weights: weights ?? currentWeights,
        claimName: name,
        namespace,
        filled,
        staged,
      };
    });
}

export function storageClassOf({ observed }: Volume): string | undefined {
  return stringAt(manifestOf(observed)?.spec, 'storageClassName');
}

/** A claim's class is immutable, so one that never bound can only be replaced when the class is corrected. */
export function isOfWrongClass(volume: Volume, wanted: string | undefined): boolean {
  const current = storageClassOf(volume);
  if (wanted === undefined || current === undefined) return false;
  return current !== wanted && !volume.filled && !isUsable(volume.claim);
}

/**
 * A cluster's first weights take the plain name. Later ones go beside them, never over them, and so do those
 * of a cache that is created again while replicas still mount a claim of the one that was deleted.
 */
export function newVolume(
  call: Call,
  cluster: string,
  weights: string,
  others: readonly Volume[],
  mounted: readonly string[],
): Volume {
  const { name, namespace } = identityOf(call.composite);
  const taken = new Set([...mounted, ...others.map(({ claimName }) => claimName)]);
  for (let attempt = others.length === 0 ? 0 : 1; ; attempt += 1) {
    const suffix = attempt === 0 ? undefined : attempt === 1 ? weights : `${weights}-${attempt}`;
    const claimName = cacheClaimName(namespace, name, suffix);
    if (taken.has(claimName)) continue;
    const key = `${claimPrefix}${cluster}${suffix === undefined ? '' : `-${suffix}`}`;
    return { key, cluster, weights, claimName, namespace, filled: false, staged: false };
  }
}
