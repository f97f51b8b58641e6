import { apiVersion } from '../../api/labels.ts';
import { modelEndpoint } from '../../api/model-endpoint.ts';
import { aggregate, type Finding } from '../../conditions/finding.ts';
import { conditionOf } from '../../kube/condition.ts';
import { isTerminating, type KubeObject } from '../../kube/object.ts';
import { originOf } from '../../routing/backend.ts';
import { withoutUndefined } from '../../util/fields.ts';
import { routePrefix } from '../../workloads/names.ts';
import type { OwnThings } from '../fleet.ts';
import type { StageFunction } from '../pass.ts';
import {
  describeReplica,
  endpointWeight,
  type Owner,
  type Replica,
  slotLabels,
  withheldAs,
} from '../replica.ts';
import { canServe } from '../roster.ts';

/** Where a replica answers, if its cluster's address is known. */
export function urlOf(owner: Owner, own: OwnThings, replica: Replica): string | undefined {
  const address = own.clusters.get(replica.cluster)?.address;
  return address === undefined
    ? undefined
    : `${originOf(address)}${routePrefix(owner.namespace, replica.name)}v1`;
}

/**
 * An endpoint follows serving, and stays while that is unknown or the cluster's address can't be read.
 * Its weight is left as it is.
 */
export function withEndpoint(owner: Owner, own: OwnThings, replica: Replica): Replica {
  const { health, observedEndpoint: observed } = replica;
  const isKept = health.serving === 'Unknown' && observed !== undefined && !isTerminating(observed);
  if ((health.serving !== 'True' && !isKept) || withheldAs(replica) !== undefined)
    return { ...replica, endpoint: undefined };
  const url = urlOf(owner, own, replica);
  if (url === undefined) return replica;

  const labels = { ...replica.desired.metadata.labels, ...slotLabels(owner, replica) };
  const weight = endpointWeight(observed);
  const endpoint: KubeObject = {
    apiVersion,
    kind: modelEndpoint.kind,
    metadata: { name: replica.name, namespace: owner.namespace, labels },
    spec: withoutUndefined({ url, rewritePath: routePrefix(owner.namespace, replica.name), weight }),
  };
  return { ...replica, endpoint };
}

/** Why a replica that serves can't be reached through its endpoint. */
export function endpointProblem(replica: Replica): Finding | undefined {
  const { cluster, observed, endpoint, observedEndpoint } = replica;
  if (!endpoint) return { reason: 'WaitingForRouting', message: `Cluster ${cluster} has no gateway address` };
  if (observedEndpoint && isTerminating(observedEndpoint))
    return { reason: 'WaitingForRouting', message: 'Its endpoint is being deleted' };
  const failing = ['Synced', 'RoutingReady']
    .map((type) => conditionOf(observedEndpoint, type))
    .find((found) => found?.status === 'False');
  // What a server stored has a uid. Only a hand-written file may leave the endpoint, or its status, out.
  const isNew =
    conditionOf(observedEndpoint, 'Ready') === undefined && observedEndpoint?.metadata.uid !== undefined;
  const isAboutToBeCreated = !observedEndpoint && observed?.metadata.uid !== undefined;
  if (!failing && !isNew && !isAboutToBeCreated) return undefined;
  return { reason: 'WaitingForBackend', message: `Its endpoint: ${failing?.message ?? 'not ready yet'}` };
}

/** Gives each replica that serves an endpoint, and holds until they all work. */
export const endpoints: StageFunction = ({ owner, own }, plan) => {
  const replicas = plan.replicas.map((replica) => withEndpoint(owner, own, replica));
  const hold = aggregate(
    replicas
      .filter((replica) => canServe(replica) && !replica.departure)
      .flatMap((replica) => {
        const problem = endpointProblem(replica);
        return problem ? { ...problem, subject: describeReplica(replica) } : [];
      }),
  );
  return { replicas, hold };
};
