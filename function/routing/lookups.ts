/**
 * Everything that routing asks Crossplane for. The other files in this folder are pure functions of the answers.
 * Each lookup gives undefined until Crossplane has answered it.
 */
import type { GatewayReference } from '../api/gateway-reference.ts';
import { inferenceCluster } from '../api/inference-cluster.ts';
import { label } from '../api/labels.ts';
import { modelEndpoint } from '../api/model-endpoint.ts';
import { modelReplica } from '../api/model-replica.ts';
import type { ServiceEntry } from '../api/model-service.ts';
import type { Lookups } from '../composition/contract.ts';
import { allAnswered, labelled, lookUpLabelled, named, readStored } from '../composition/handler.ts';
import type { KubeObject } from '../kube/object.ts';
import { stringAt } from '../util/fields.ts';
import { endpointsToGroup, type ReplicaLocations } from './endpoint-groups.ts';
import type { Endpoint } from './endpoints.ts';
import { gatewayApiVersion } from './http-route.ts';

/** The control plane's Gateway, in a list that is empty if it does not exist. */
export function lookUpGateway(
  lookups: Lookups,
  gateway: GatewayReference,
): readonly KubeObject[] | undefined {
  return lookups.find({ apiVersion: gatewayApiVersion, kind: 'Gateway', ...gateway });
}

/** For each of a service's entries, the ModelEndpoints that match its selector. */
export function lookUpEndpoints(
  lookups: Lookups,
  namespace: string,
  entries: readonly ServiceEntry[],
): (readonly KubeObject[])[] | undefined {
  const matches = entries.map(({ selector }) =>
    lookUpLabelled(lookups, modelEndpoint, selector.matchLabels, namespace),
  );
  return allAnswered(matches) ? matches : undefined;
}

/** Where the replicas behind a service's endpoints run. It asks for nothing if the endpoints fit in one route. */
export function lookUpReplicaLocations(
  lookups: Lookups,
  namespace: string,
  endpoints: readonly Endpoint[],
): ReplicaLocations | undefined {
  const toGroup = endpointsToGroup(namespace, endpoints);
  const clusterNames = [...new Set(toGroup.flatMap(({ cluster }) => cluster ?? []))];
  const clusters = clusterNames.map((name) => lookups.find(named(inferenceCluster, name)));
  const deployments = new Set(toGroup.flatMap(({ deployment }) => deployment ?? []));
  const replicas = [...deployments].map((name) =>
    lookups.find(labelled(modelReplica, { [label.deployment]: name }, namespace)),
  );
  if (!allAnswered(clusters) || !allAnswered(replicas)) return undefined;
  return {
    clusters: new Map(clusterNames.map((name, position) => [name, clusters[position]?.[0]])),
    namespaces: new Map(
      replicas.flat().map((replica) => [replica.metadata.name, stringAt(replica, 'status', 'namespace')]),
    ),
    backends: new Map(
      replicas
        .flat()
        .map((replica) => [
          replica.metadata.name,
          readStored(modelReplica.status, replica.status)?.routing?.backend,
        ]),
    ),
  };
}
