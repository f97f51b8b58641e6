import type { ReplicaTemplate } from '../api/model-deployment.ts';
import type { Cache } from '../scheduling/cache.ts';
import type { Constraints } from '../scheduling/filters.ts';
import { digest } from '../util/digest.ts';

/** A template together with the model weights that it runs: all that is needed to create a replica. */
export interface Revision {
  /** The fingerprint that status, annotations and the stored state call `revision`. */
  id: string;
  template: ReplicaTemplate;
  cache: Cache | undefined;
  modelWeights: string | undefined;
  constraints: Constraints;
}

/** Covers only what pods are made from. Where replicas may run, and their labels, can change without a rollout. */
function fingerprint({ spec }: ReplicaTemplate, modelWeights: string | undefined): string {
  return digest({
    engines: spec.engines,
    mode: spec.serving?.mode ?? 'Unified',
    cache: spec.modelCacheRef,
    weights: modelWeights,
  });
}

export function revisionOf(
  namespace: string,
  template: ReplicaTemplate,
  cache: Cache | undefined,
  modelWeights: string | undefined,
): Revision {
  const { clusterSelector, tolerations = [], serving } = template.spec;
  const constraints = {
    namespace,
    clusterLabels: clusterSelector?.matchLabels ?? {},
    tolerations,
    needsPicker: serving?.mode === 'PrefillDecode',
    cache,
    modelWeights,
  };
  return { id: fingerprint(template, modelWeights), template, cache, modelWeights, constraints };
}

/** The name of the cache that the revision refers to, if there is no such cache. */
export function missingCache({ template, cache }: Revision): string | undefined {
  return cache ? undefined : template.spec.modelCacheRef?.name;
}
