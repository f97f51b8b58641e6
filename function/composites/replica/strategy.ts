/** Protects a workload's update strategy from a ModelDeployment that writes back an outdated replica spec. */
import { annotation } from '../../api/labels.ts';
import type { Engine } from '../../api/model-replica.ts';
import type { KubeObject } from '../../kube/object.ts';
import { judgeObject, manifestOf } from '../../readiness/provider-object.ts';
import { sameJson } from '../../util/digest.ts';
import { at, fieldsAt } from '../../util/fields.ts';

const fieldsByKind = new Map([
  ['Deployment', { strategy: 'strategy', pods: 'template' }],
  ['LeaderWorkerSet', { strategy: 'rolloutStrategy', pods: 'leaderWorkerTemplate' }],
]);

/**
 * Whether the engine's strategy is meant for the update at hand. A ModelDeployment sets a strategy that stops
 * every copy only together with the `withheld` annotation, which takes the replica out of traffic. Without the
 * annotation, such a strategy is left over from a finished update.
 */
function hasCurrentStrategy(
  { strategy, copies }: Engine,
  { metadata: { annotations = {} } }: KubeObject,
): boolean {
  if (!strategy) return false;
  const stopsAll = strategy.maxSurge === 0 && strategy.maxUnavailable >= copies;
  return !stopsAll || !(annotation.revision in annotations) || annotation.withheld in annotations;
}

/**
 * After a stale read, a ModelDeployment may write a replica's previous spec back. If that spec has no strategy,
 * the workload would surge even with no spare capacity. If it has a leftover one, the workload would stop pods
 * that take requests. So the workload keeps the strategy that it last had, until its pods have finished changing.
 * A previous spec that has a surge or a roll of its own repeats it, and a surge with no capacity stalls at the deadline.
 */
export function withKeptStrategy(
  manifest: KubeObject,
  observed: KubeObject | undefined,
  engine: Engine | undefined,
  replica: KubeObject,
): KubeObject {
  const fields = fieldsByKind.get(manifest.kind);
  if (!observed || !fields || !engine || hasCurrentStrategy(engine, replica)) return manifest;
  const before = manifestOf(observed);
  const strategy = at(before, 'spec', fields.strategy);
  if (!strategy) return manifest;
  const isChanging =
    !sameJson(at(before, 'spec', fields.pods), at(manifest, 'spec', fields.pods)) ||
    ['rollingOut', 'stalled'].includes(judgeObject(observed, observed).phase);
  return isChanging
    ? { ...manifest, spec: { ...fieldsAt(manifest, 'spec'), [fields.strategy]: strategy } }
    : manifest;
}
