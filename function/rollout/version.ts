import type { ReplicaTemplate } from '../api/model-deployment.ts';
import type { Cache } from '../scheduling/cache.ts';
import type { Constraints } from '../scheduling/filters.ts';
import { digest } from '../util/digest.ts';

/** A template with the weights that it runs: all that is needed to make a replica. */
export interface Version {
  revision: string;
  template: ReplicaTemplate;
  cache: Cache | undefined;
  weights: string | undefined;
  constraints: Constraints;
}

/** Covers what replicas run. Where they may run, and their labels, can change without a rollout. */
function revisionOf({ spec }: ReplicaTemplate, weights: string | undefined): string {
  return digest({
    engines: spec.engines,
    mode: spec.serving?.mode ?? 'Unified',
    cache: spec.modelCacheRef,
    weights,
  });
}

export function versionOf(
  namespace: string,
  template: ReplicaTemplate,
  cache: Cache | undefined,
  weights: string | undefined,
): Version {
  const { clusterSelector, tolerations = [], serving } = template.spec;
  const constraints = {
    namespace,
    clusterLabels: clusterSelector?.matchLabels ?? {},
    tolerations,
    needsPicker: serving?.mode === 'PrefillDecode',
    cache,
    weights,
  };
  return { revision: revisionOf(template, weights), template, cache, weights, constraints };
}

/** The name of the cache that the version refers to, if there is no such cache. */
export function missingCache({ template, cache }: Version): string | undefined {
  return cache ? undefined : template.spec.modelCacheRef?.name;
}
