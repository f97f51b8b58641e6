import { annotation, apiVersion, label } from '../../api/labels.ts';
import { modelCache } from '../../api/model-cache.ts';
import { modelEndpoint } from '../../api/model-endpoint.ts';
import { modelReplica, type ModelReplicaSpec } from '../../api/model-replica.ts';
import { defaultProgressDeadlineSeconds } from '../../api/strategy.ts';
import type { Call } from '../../composition/contract.ts';
import { identityOf, named, readSpec, type Report } from '../../composition/handler.ts';
import { held, ownObserved } from '../../composition/hold.ts';
import { polled } from '../../composition/polling.ts';
import { type ManagementPolicy, remoteObject } from '../../composition/remote-object.ts';
import { type Finding, internalError } from '../../conditions/finding.ts';
import { type KubeObject, toKubeObject } from '../../kube/object.ts';
import { isReady, judgeObject, manifestOf } from '../../readiness/provider-object.ts';
import { queryFor } from '../../readiness/rules.ts';
import { planBackend } from '../../routing/replica-backend.ts';
import { mountsOn, readCache } from '../../scheduling/cache.ts';
import { lookUpCluster } from '../../scheduling/cluster-summary.ts';
import type { Cluster } from '../../scheduling/cluster.ts';
import { namespaceRefusal } from '../../scheduling/filters.ts';
import { forcedDrainDemand } from '../../scheduling/forced-drain.ts';
import { isFields, numberAt, stringAt } from '../../util/fields.ts';
import { modelNameOf } from '../../workloads/engine-container.ts';
import { engineOfWorkloadKey, isScalingGroupKey, keys, workloadKey } from '../../workloads/keys.ts';
import { mountedClaimName } from '../../workloads/names.ts';
import { exemptionFor, exemptionOn } from '../../workloads/privileges.ts';
import { remoteNamespace, type Replica } from '../../workloads/replica.ts';
import { secretsNeeded } from '../../workloads/secrets.ts';
import { componentsOf } from './components.ts';
import { withEarlierPicker } from './earlier-picker.ts';
import { replicaManifests } from './manifests.ts';
import { paceOf } from './pace.ts';
import { lookUpPolicyHold } from './pod-policy.ts';
import { lookUpPods } from './pods.ts';
import { backendEvidence, routingStatus } from './routing.ts';
import { replicaStatus } from './status.ts';
import { withKeptStrategy } from './strategy.ts';

/** The Objects that a replica should have, or why they must stay as they are. */
type Plan = { model?: string; exemption?: string } & (
  { objects: Map<string, KubeObject>; hold?: Finding } | { objects?: undefined; hold: Finding }
);

/** The readiness query and management policies of the Object that holds a manifest. */
function objectOptions(key: string, manifest: KubeObject): { query?: string; policies?: ManagementPolicy[] } {
  // The namespace is shared with the team's other replicas and its Secrets, so it is never ours to change.
  if (key === keys.namespace) return { policies: ['Observe', 'Create'] };
  if (isScalingGroupKey(key)) return { query: queryFor(manifest), policies: ['Observe', 'Update'] };
  const hasStatus = engineOfWorkloadKey(key) !== undefined || key === keys.picker || key === keys.route;
  return hasStatus ? { query: queryFor(manifest) } : {};
}

function mountsClaim(manifest: unknown, claimName: string): boolean {
  if (stringAt(manifest, 'persistentVolumeClaim', 'claimName') === claimName) return true;
  const children = Array.isArray(manifest) || isFields(manifest) ? Object.values(manifest) : [];
  return children.some((child) => mountsClaim(child, claimName));
}

function waitForCluster(message: string): Plan {
  return { hold: { reason: 'WaitingForCluster', message } };
}

/** The hold, if the replica must wait for its ModelCache. Crossplane is asked for the cache only if that matters. */
function lookUpCacheWait(
  call: Call,
  spec: ModelReplicaSpec,
  existing: Replica['existing'],
): Plan | undefined {
  const { modelCacheRef: reference, clusterName } = spec;
  if (!reference) return undefined;
  const { namespace } = identityOf(call.composite);
  const claimName = mountedClaimName(namespace, reference);
  // Engines that already mount the model weights have them, whatever has become of the cache since.
  if ([...existing.values()].some((manifest) => mountsClaim(manifest, claimName))) return undefined;

  const wait = (state: string): Plan => ({
    hold: { reason: 'WaitingForCache', message: `ModelCache ${reference.name} ${state}` },
  });
  const cache = readCache(call.lookups.find(named(modelCache, reference.name, namespace))?.[0]);
  if (!cache) return wait('does not exist');
  const mount = mountsOn(cache, clusterName).find((candidate) => candidate.claimName === claimName);
  if (!mount?.staged) {
    const why = mount?.message ?? cache.clusters.get(clusterName)?.message;
    return wait(`is not staged on cluster ${clusterName}${why === undefined ? '' : `: ${why}`}`);
  }
  const own = remoteNamespace({ existing, namespace });
  return (mount.namespace ?? own) === own
    ? undefined
    : wait(
        `is in namespace ${mount.namespace ?? ''} there and this replica in ${own}. Change the cache's revision, or delete the replica, to move it`,
      );
}

function lookUpPlan(
  call: Call,
  spec: ModelReplicaSpec,
  cluster: Cluster | undefined,
  existing: Replica['existing'],
  cacheWait: Plan | undefined,
): Plan {
  const identity = identityOf(call.composite);
  const subject = `InferenceCluster ${spec.clusterName}`;

  if (!cluster) return waitForCluster(`${subject} does not exist`);
  if (cluster.malformed) return waitForCluster(`${subject} is malformed: ${cluster.malformed}`);
  const { providerConfigName } = cluster;
  if (providerConfigName === undefined)
    return waitForCluster(`${subject} has no provider config in status.providerConfigRef`);
  const refusal = namespaceRefusal(cluster, identity.namespace);
  if (refusal) return waitForCluster(`${subject} has ${refusal.cause}: ${refusal.fix ?? ''}`);

  const deployment = stringAt(call.composite.metadata.labels, label.deployment);
  const replica = { ...identity, deployment, spec, cluster: cluster.spec, existing };
  const result = replicaManifests(replica, planBackend(replica, backendEvidence(call)));
  if ('problem' in result) return { hold: { reason: 'InvalidSpec', message: result.problem } };
  const hold = lookUpPolicyHold(call, cluster, replica, result.manifests);
  if (hold) return { hold };
  if (cacheWait) return cacheWait;
  const owner = { kind: modelReplica.kind, ...identity, deployment };
  return {
    model: modelNameOf(replica),
    exemption: exemptionFor(spec.engines, spec.podDefaults),
    objects: new Map(
      [...withEarlierPicker(result.manifests, replica, call.observed.get(keys.picker))].map(
        ([key, planned]) => {
          const engine = spec.engines.find(({ name }) => workloadKey(name) === key);
          const manifest = withKeptStrategy(planned, call.observed.get(key), engine, call.composite);
          return [
            key,
            remoteObject(manifest, { owner, providerConfigName, ...objectOptions(key, manifest) }),
          ];
        },
      ),
    ),
  };
}

/** A deployment deletes its replicas in time for a forced drain, unless it is not being reconciled, or there is none. */
function forcedOut(cluster: Cluster | undefined, { composite, now }: Call): Plan | undefined {
  if (!cluster || forcedDrainDemand(cluster, numberAt(composite, 'spec', 'podDefaults'), now) !== 'stop')
    return undefined;
  const message = `A forced drain of InferenceCluster ${cluster.name} has stopped it. Delete it, or remove the taint`;
  return { objects: new Map(), hold: { reason: 'Evicted', message } };
}

/** With the replica's endpoint as a second owner, an Object outlives a deletion by hand. See rollout/orphans.ts. */
function coOwned(object: KubeObject, { metadata: { name, annotations } }: KubeObject): KubeObject {
  const uid = annotations?.[annotation.endpointUid];
  if (!uid) return object;
  const ownerReferences = [{ apiVersion, kind: modelEndpoint.kind, name, uid, blockOwnerDeletion: true }];
  return { ...object, metadata: { ...object.metadata, ...{ ownerReferences } } };
}

/**
 * Such a replica loses its endpoint, and naming that as an owner would keep putting back the reference that the garbage
 * collector removes. A copy of a deleted replica only looks down, since it has yet to read the workloads that it holds.
 */
function isKnownToBeDown({ metadata }: KubeObject, { status }: Pick<Report, 'status'>): boolean {
  return status.serving === false && metadata.annotations?.[annotation.replicaUid] === metadata.uid;
}

/** Runs one replica's engines and routing on its cluster, and says how they are doing. */
export function composeReplica(call: Call): Report {
  const { spec, invalid } = readSpec(modelReplica, call.composite);
  const clusterName = stringAt(call.composite, 'spec', 'clusterName');
  const cluster = clusterName ? lookUpCluster(call.lookups, clusterName) : undefined;

  let planned: Plan;
  try {
    const existing = new Map(
      [...ownObserved(call)].map(([key, object]) => [key, manifestOf(object) ?? toKubeObject({})]),
    );
    planned =
      forcedOut(cluster, call) ??
      (invalid
        ? { hold: invalid }
        : lookUpPlan(call, spec, cluster, existing, lookUpCacheWait(call, spec, existing)));
  } catch (error) {
    planned = { hold: internalError(error) };
  }

  // Objects that are held unchanged still run, so they are judged like any others.
  const objects =
    planned.objects ?? new Map([...ownObserved(call)].map(([key, object]) => [key, held(object)]));
  const verdicts = new Map(
    [...objects].map(([key, object]) => [key, judgeObject(object, call.observed.get(key))]),
  );
  const components = componentsOf(objects, verdicts);
  const pods = lookUpPods(call, cluster, components, planned.hold !== undefined);
  const report = replicaStatus({
    composite: call.composite,
    now: call.now,
    components,
    pods,
    hold: planned.hold,
    hasService: objects.has(keys.service),
    clusterName: spec?.clusterName ?? 'unknown',
    gatewayProblem: cluster?.gatewayProblem,
    secrets: spec ? { engine: secretsNeeded(spec), picker: secretsNeeded(spec, 'picker') } : {},
    progressDeadlineSeconds: spec?.progressDeadlineSeconds ?? defaultProgressDeadlineSeconds,
  });
  const losesEndpoint = isKnownToBeDown(call.composite, report);
  const resources = new Map(
    [...objects].map(([key, object]) => {
      const owned = losesEndpoint ? object : coOwned(object, call.composite);
      const resource = polled(owned, paceOf(key, report, cluster));
      return [key, { resource, ready: isReady(verdicts.get(key)) }];
    }),
  );
  const model = planned.objects ? planned.model : stringAt(call.composite, 'status', 'model');
  // It outlasts an edit, so that an aborted update in place can go back.
  const podPolicyExemption = planned.exemption ?? exemptionOn(call.composite);
  return {
    resources,
    ...report,
    status: {
      ...report.status,
      model,
      podPolicyExemption,
      podTemplates: pods.templates,
      routing: routingStatus(call, objects),
    },
  };
}
