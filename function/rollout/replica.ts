import { annotation, apiVersion, label } from '../api/labels.ts';
import type { ModelDeploymentSpec } from '../api/model-deployment.ts';
import { type Engine, modelReplica, type ModelReplicaSpec } from '../api/model-replica.ts';
import { parse } from '../api/parse.ts';
import { defaultProgressDeadlineSeconds } from '../api/strategy.ts';
import type { Call } from '../composition/contract.ts';
import { held, ownObserved } from '../composition/hold.ts';
import { fitName, hashedName, labelValue, shortHash, shortSubdomain } from '../kube/names.ts';
import type { KubeObject, Labels } from '../kube/object.ts';
import { clusterLabel } from '../scheduling/claims.ts';
import type { Option } from '../scheduling/pools.ts';
import type { Rejection } from '../scheduling/rejection.ts';
import { sortBy } from '../util/collections.ts';
import { sameJson } from '../util/digest.ts';
import { at, type Fields, fieldsAt, numberAt, stringAt, withoutUndefined } from '../util/fields.ts';
import { perObject, perRecentValue } from '../util/memo.ts';
import { type Health, healthOf } from './health.ts';
import type { Version } from './version.ts';
import { weightsOn } from './weights.ts';

export interface Owner {
  name: string;
  namespace: string;
}

/** A replica's identity. */
export interface Slot {
  cluster: string;
  index: number;
  name: string;
}

/** Why a replica must leave its cluster, whatever its revision. */
export interface Eviction {
  cause: 'drain' | 'failover' | 'clusterGone';
  /** A phrase that follows "a cluster with". */
  detail: string;
  /** A drain's grace period has run out. */
  overdue?: boolean;
  forced?: boolean;
}

/** A decision to take a replica's traffic away, and what to do once that is done. */
export interface Departure {
  /** How many others must be taking traffic. */
  floor: number;
  /** To delete it, to keep it without traffic, or to give it this spec. */
  then: 'delete' | 'park' | { restart: KubeObject };
  /** It waits for no route. */
  forced?: boolean;
}

export interface Replica extends Slot {
  observed?: KubeObject;
  desired: KubeObject;
  observedEndpoint?: KubeObject;
  endpoint?: KubeObject;
  health: Health;
  /** It has the lead version's spec, on a cluster where that may run. */
  current: boolean;
  /** The lead's engines on this replica's pools, or why it can't run them where it is. */
  refit?: Option[] | Rejection;
  eviction?: Eviction;
  /** The goal has no place for it. */
  surplus?: boolean;
  departure?: Departure;
  /** Every ModelService that selects it has accepted its endpoint as observed, or its having none. */
  confirmed?: boolean;
}

/** `unverified`, or `restarting`: we took it down, and its status may not show that yet. */
export function withheldAs({ desired }: Replica): string | undefined {
  return stringAt(desired.metadata.annotations, annotation.withheld);
}

export function withheld(replica: KubeObject, reason: string | undefined): KubeObject {
  const annotations = withoutUndefined({ ...replica.metadata.annotations, [annotation.withheld]: reason });
  return { ...replica, metadata: { ...replica.metadata, annotations: annotations as Labels } };
}

/** An endpoint's own spec.weight, if it sets one. */
export function endpointWeight(endpoint: KubeObject | undefined): number | undefined {
  return numberAt(endpoint, 'spec', 'weight');
}

export function describeReplica({ name, cluster }: Slot): string {
  return `${name} on ${cluster}`;
}

/** The list with some replicas exchanged for new versions of themselves. */
export function updated(replicas: readonly Replica[], changes: readonly Replica[]): Replica[] {
  const byKey = new Map(changes.map((replica) => [replicaKey(replica), replica]));
  return replicas.map((replica) => byKey.get(replicaKey(replica)) ?? replica);
}

export function replicaKey({ cluster, index }: Slot): string {
  return `replica-${cluster}-${index}`;
}

export function endpointKey({ cluster, index }: Slot): string {
  return `endpoint-${cluster}-${index}`;
}

function replicaName(owner: Owner, cluster: string, index: number): string {
  return fitName(hashedName(owner.name, `${owner.name}-${cluster}-${index}`), shortSubdomain);
}

/** The replicas that exist, each held as it is. The key is the identity, as it is to Crossplane. */
export function observedReplicas(call: Call, owner: Owner): Replica[] {
  const replicas = [...ownObserved(call)].flatMap(([key, observed]) => {
    const [, cluster, digits] = /^replica-(.+)-(0|[1-9]\d{0,8})$/.exec(key) ?? [];
    if (cluster === undefined) return [];
    const index = Number(digits);
    const name = observed.metadata.name ?? replicaName(owner, cluster, index);
    const observedEndpoint = call.observed.get(endpointKey({ cluster, index, name }));
    const endpoint = observedEndpoint && held(observedEndpoint);
    const asObserved = { observed, desired: held(observed), observedEndpoint, endpoint };
    return [{ cluster, index, name, ...asObserved, health: healthOf(observed), current: false }];
  });
  return inOrder(replicas);
}

export function inOrder<T extends Slot>(replicas: readonly T[]): T[] {
  return sortBy(replicas, ({ cluster, index }) => [cluster, index]);
}

/**
 * Hands out the lowest free index on a cluster. Names end in only five hex digits, so among 256 replicas
 * two may collide, here or in their workloads' names; such an index is passed over.
 */
export function createSlots(
  owner: Owner,
  engineNames: readonly string[],
  takenNames: Iterable<string>,
  takenSlots: ReadonlySet<string>,
): (cluster: string) => Slot {
  const hashesOf = (name: string): string[] => [
    name,
    ...engineNames.map((engine) => shortHash(`${name}-${engine}`)),
  ];
  const taken = new Set([...takenNames].flatMap(hashesOf));
  const nextIndex = new Map<string, number>();
  return (cluster) => {
    for (let index = nextIndex.get(cluster) ?? 0; ; index += 1) {
      const name = replicaName(owner, cluster, index);
      const hashes = hashesOf(name);
      if (takenSlots.has(`${cluster}/${index}`) || hashes.some((hash) => taken.has(hash))) continue;
      for (const hash of hashes) taken.add(hash);
      nextIndex.set(cluster, index + 1);
      return { cluster, index, name };
    }
  };
}

export function revisionOn(replica: KubeObject | undefined): string | undefined {
  return stringAt(replica, 'metadata', 'annotations', annotation.revision);
}

export function slotLabels(owner: Owner, { cluster, index }: Slot): Labels {
  return {
    [label.deployment]: fitName(owner.name, labelValue),
    [label.cluster]: clusterLabel(cluster),
    [label.replicaIndex]: String(index),
  };
}

export function replicaResource(
  { owner, spec }: { owner: Owner; spec: ModelDeploymentSpec },
  slot: Slot & { observed?: KubeObject },
  version: Version,
  engines: readonly Engine[],
): KubeObject {
  const { template, revision } = version;
  const { weights, claimName } = weightsOn(version, slot.cluster, slot.observed);
  const deadline = spec.strategy.progressDeadlineSeconds;
  const progressDeadlineSeconds = deadline === defaultProgressDeadlineSeconds ? undefined : deadline;
  const { serving } = template.spec;
  const modelCacheRef =
    template.spec.modelCacheRef && withoutUndefined({ ...template.spec.modelCacheRef, claimName });
  return {
    apiVersion,
    kind: modelReplica.kind,
    metadata: {
      name: slot.name,
      namespace: owner.namespace,
      labels: { ...template.metadata?.labels, ...slotLabels(owner, slot) },
      annotations: {
        [annotation.revision]: revision,
        ...(weights !== undefined && { [annotation.weights]: weights }),
      },
    },
    spec: withoutUndefined({
      clusterName: slot.cluster,
      modelCacheRef,
      serving,
      engines,
      progressDeadlineSeconds,
    }),
  };
}

/** Whether the replica already has the spec that it is being given. A spec that was left out is no evidence against. */
export function hasDesiredSpec({ observed, desired }: Replica): boolean {
  if (!observed) return false;
  if (at(observed, 'spec', 'engines') === undefined)
    return (revisionOn(observed) ?? revisionOn(desired)) === revisionOn(desired);
  return sameJson(held(observed).spec, desired.spec) || sameJson(specOf(observed), specOf(desired));
}

/** What a replica's spec says, whichever cluster it is on. */
export type PortableSpec = Omit<ModelReplicaSpec, 'clusterName'>;

const readPortableSpec = perRecentValue((spec: Fields) => parse(modelReplica.spec, spec, 'spec').value);

export const specOf = perObject((replica: KubeObject): PortableSpec | undefined =>
  readPortableSpec({ ...fieldsAt(replica, 'spec'), clusterName: 'any', crossplane: undefined }),
);
