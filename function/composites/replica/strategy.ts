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

/** A deployment marks a replica for as long as it means to stop every copy. Afterwards that strategy is spent. */
function hasLiveStrategy(
  { strategy, copies }: Engine,
  { metadata: { annotations = {} } }: KubeObject,
): boolean {
  if (!strategy) return false;
  const stopsAll = strategy.maxSurge === 0 && strategy.maxUnavailable >= copies;
  return !stopsAll || !(annotation.revision in annotations) || annotation.withheld in annotations;
}

/**
 * After a stale read a deployment may write a replica's earlier spec back. With no strategy that would surge
 * whether or not there is room, and with a spent one it would stop pods that take requests. So the workload
 * keeps the strategy that it last had, until its pods have changed.
 */
export function withKeptStrategy(
  manifest: KubeObject,
  observed: KubeObject | undefined,
  engine: Engine | undefined,
  replica: KubeObject,
): KubeObject {
  const fields = fieldsByKind.get(manifest.kind);
  if (!observed || !fields || !engine || hasLiveStrategy(engine, replica)) return manifest;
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
