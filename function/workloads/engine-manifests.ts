import type { Engine } from '../api/model-replica.ts';
import { deployment } from './deployment.ts';
import { claimTemplates } from './device-claims.ts';
import { podCliqueSet, scalingGroup } from './grove.ts';
import { scalingGroupKey, workloadKey } from './keys.ts';
import { leaderWorkerSet } from './leader-worker-set.ts';
import { type WorkloadKind, workloadName } from './names.ts';
import { existingManifest, keptName, type KeyedManifest, remoteNamespace, type Replica } from './replica.ts';
import type { Workload } from './workload.ts';

function workloadManifests(replica: Replica, engine: Engine, namespace: string): KeyedManifest[] {
  const key = workloadKey(engine.name);
  const runAs = (kind: WorkloadKind): Workload => {
    const name = keptName(replica, key, kind, workloadName(kind, replica.name, engine.name));
    return { replica, engine, identity: { name, namespace } };
  };

  const leader = engine.members.find(({ role }) => role === 'Leader');
  const worker = engine.members.find(({ role }) => role === 'Worker');
  if (!leader || !worker)
    return engine.members.map((member) => [key, deployment(runAs('Deployment'), member)]);
  if (replica.cluster.stack === 'Standard') {
    return [[key, leaderWorkerSet(runAs('LeaderWorkerSet'), { leader, worker })]];
  }

  const workload = runAs('PodCliqueSet');
  const existing = existingManifest(replica, key, 'PodCliqueSet');
  const set: KeyedManifest = [key, podCliqueSet(workload, { leader, worker }, existing)];
  return existing ? [set, [scalingGroupKey(engine.name), scalingGroup(workload)]] : [set];
}

/** An engine's workload and the claim templates of its pods. */
export function engineManifests(replica: Replica, engine: Engine): KeyedManifest[] {
  const existing = replica.existing.get(workloadKey(engine.name));
  const namespace = existing?.metadata.namespace ?? remoteNamespace(replica);
  return [...workloadManifests(replica, engine, namespace), ...claimTemplates(replica, engine, namespace)];
}
