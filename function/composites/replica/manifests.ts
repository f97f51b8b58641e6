import type { KubeObject } from '../../kube/object.ts';
import { type BackendPlan, initialBackend } from '../../routing/replica-backend.ts';
import { routingManifests } from '../../routing/replica-route.ts';
import { engineManifests } from '../../workloads/engine-manifests.ts';
import { keys } from '../../workloads/keys.ts';
import { findProblem } from '../../workloads/problems.ts';
import { remoteNamespace, type Replica } from '../../workloads/replica.ts';

/**
 * Everything that a replica needs on its workload cluster, by composition resource key, or why it can't be
 * run. Manifests share parts with each other and with the input: copy before changing one.
 */
export function replicaManifests(
  replica: Replica,
  backend: BackendPlan = initialBackend(replica),
): { manifests: Map<string, KubeObject> } | { problem: string } {
  const problem = findProblem(replica);
  if (problem !== undefined) return { problem };
  return {
    manifests: new Map([
      [keys.namespace, { apiVersion: 'v1', kind: 'Namespace', metadata: { name: remoteNamespace(replica) } }],
      ...replica.spec.engines.flatMap((engine) => engineManifests(replica, engine)),
      ...routingManifests(replica, backend),
    ]),
  };
}
