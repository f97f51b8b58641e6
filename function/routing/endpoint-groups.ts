/**
 * Groups a service's endpoints when there are more of them than one HTTPRoute rule takes. The replicas on one
 * cluster can share a single backend, which leads to a fan-out route on that cluster. See fan-out.ts.
 */
import type { BackendKind } from '../api/model-replica.ts';
import type { KubeObject } from '../kube/object.ts';
import { type Cluster, readCluster } from '../scheduling/cluster.ts';
import { groupBy } from '../util/collections.ts';
import { routePrefix } from '../workloads/names.ts';
import type { Target } from './backend.ts';
import type { Endpoint } from './endpoints.ts';
import { maxBackends } from './http-route.ts';

export interface ReplicaLocations {
  /** The InferenceClusters that the replicas are on, by name. */
  clusters: ReadonlyMap<string, KubeObject | undefined>;
  /** Each replica's namespace on its cluster, by the name that the replica and its endpoint share. */
  namespaces: ReadonlyMap<string | undefined, string | undefined>;
  /** What each replica's own route sends requests to, if its status says. */
  backends: ReadonlyMap<string | undefined, BackendKind | undefined>;
}

/** Where a group's fan-out route goes. */
export interface FanOutLocation {
  /** Tells the group from the service's other groups, in resource keys and names. */
  id: string;
  cluster: Cluster;
  providerConfigName: string;
  /** The address of the cluster's Gateway. */
  gateway: Target;
  /** The replicas' namespace on the cluster. A route refers to backends in its own namespace. */
  namespace: string;
}

/** Endpoints that are meant to take up one backend of the service's route. */
export interface EndpointGroup {
  endpoints: Endpoint[];
  /** Absent for a single endpoint, which is routed to directly. */
  fanOut?: FanOutLocation;
}

function takesTraffic({ routeWeight }: Endpoint): boolean {
  return routeWeight > 0;
}

/** The endpoints of replicas, if the service has too many endpoints for one rule. Otherwise none. */
export function endpointsToGroup(namespace: string, endpoints: readonly Endpoint[]): Endpoint[] {
  const routed = endpoints.filter(takesTraffic);
  if (routed.length <= maxBackends) return [];
  return routed.filter(
    ({ name, cluster, rewritePath }) => cluster !== undefined && rewritePath === routePrefix(namespace, name),
  );
}

/** Undefined if no route can be put on the cluster. */
function fanOutLocation(
  found: KubeObject | undefined,
  namespace: string,
  endpoints: readonly Endpoint[],
): Omit<FanOutLocation, 'id'> | undefined {
  const cluster = found && readCluster(found);
  // The endpoints' URLs hold the Gateway's address, and keep it through a moment when the cluster reports none.
  const gateway = endpoints[0]?.target;
  if (cluster?.providerConfigName === undefined || !gateway) return undefined;
  return { cluster, providerConfigName: cluster.providerConfigName, gateway, namespace };
}

/** Puts each endpoint that takes traffic in a group, by itself or with others of its cluster and namespace. */
export function groupEndpoints(
  namespace: string,
  endpoints: readonly Endpoint[],
  { clusters, namespaces }: ReplicaLocations,
): EndpointGroup[] {
  const toGroup = new Set(endpointsToGroup(namespace, endpoints));
  const groups: EndpointGroup[] = endpoints
    .filter((endpoint) => takesTraffic(endpoint) && !toGroup.has(endpoint))
    .map((endpoint) => ({ endpoints: [endpoint] }));
  for (const [clusterName, onCluster] of groupBy([...toGroup], ({ cluster = '' }) => cluster)) {
    let number = 0;
    const byNamespace = groupBy(onCluster, ({ name }) => namespaces.get(name) ?? namespace);
    for (const [remoteNamespace, together] of byNamespace) {
      const location = fanOutLocation(clusters.get(clusterName), remoteNamespace, together);
      const size = location ? maxBackends : 1;
      for (let start = 0; start < together.length; start += size) {
        const chunk = together.slice(start, start + size);
        groups.push({
          endpoints: chunk,
          fanOut:
            location && chunk.length > 1 ? { ...location, id: `${clusterName}-${number++}` } : undefined,
        });
      }
    }
  }
  return groups;
}
