import { conditionOf } from '../kube/condition.ts';
import type { KubeObject } from '../kube/object.ts';
import { ttl } from './contract.ts';

/**
 * Crossplane writes status fields beside the old conditions, and the new conditions a moment later. So a
 * generation that is not ready is published only once Ready is no longer True, or the pair would vouch for it.
 */
export function generationToPublish(
  composite: KubeObject,
  ready: boolean,
  published: number | undefined,
): number | undefined {
  const staleReady = !ready && conditionOf(composite, 'Ready')?.status === 'True';
  return (staleReady ? published : undefined) ?? composite.metadata.generation;
}

/** While Crossplane's circuit breaker is open it drops watch events, edits included, and leaves only the TTL. */
export function ttlFor(composite: KubeObject, seconds: number): number {
  const deaf = conditionOf(composite, 'Responsive')?.status === 'False';
  return deaf ? Math.min(seconds, ttl.waiting) : seconds;
}
