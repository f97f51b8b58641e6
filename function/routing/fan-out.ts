import { inferenceCluster } from '../api/inference-cluster.ts';
import { label } from '../api/labels.ts';
import { modelReplica } from '../api/model-replica.ts';
import type { Call, Composed } from '../composition/contract.ts';
import { allAnswered, identityOf, labelled, named } from '../composition/handler.ts';
import { remoteObject } from '../composition/remote-object.ts';
import { childName, fitName, serviceName } from '../kube/names.ts';
import type { KubeObject } from '../kube/object.ts';
import { isReady, judgeObject, type ObjectVerdict } from '../readiness/provider-object.ts';
import { queryFor } from '../readiness/rules.ts';
import { type Cluster, readCluster } from '../scheduling/cluster.ts';
import { groupBy, sortBy, sum } from '../util/collections.ts';
import { type Fields, stringAt } from '../util/fields.ts';
import { routePrefix } from '../workloads/names.ts';
import { backendService, backendSlice, type Target } from './backend.ts';
import { engineRoute, maxBackends, rewriting } from './http-route.ts';
import type { Member } from './members.ts';
import { backendReference } from './replica-route.ts';
import { normalized } from './route-weights.ts';

/** One backend of the service's route: an endpoint, or a route on a cluster that shares traffic out to several. */
export interface Hop {
  backendName: string;
  port: number;
  rewritePath?: string;
  hostname?: string;
  members: readonly Member[];
}

export interface Layout {
  hops: Hop[];
  resources: Map<string, Composed>;
  /** The routes on the clusters, and whether the hops send traffic to each. */
  remoteRoutes: { cluster: string; route: ObjectVerdict; inUse: boolean }[];
  /** Endpoints that fit nowhere. */
  leftOut: ReadonlySet<Member>;
}

/** Where a replica's backend can be reached from. */
interface Home {
  cluster: Cluster;
  providerConfigName: string;
  gateway: Target;
  namespace: string;
}

interface Group {
  members: Member[];
  /** Absent for an endpoint that is routed to directly. */
  via?: Home & { id: string };
}

const weightOf = ({ members }: { members: readonly Member[] }): number =>
  sum(members.map(({ routeWeight }) => routeWeight));

function heaviest<T extends { members: readonly Member[] }>(groups: readonly T[]): T[] {
  const kept = new Set(
    sortBy(groups, (group) => [-weightOf(group), group.members[0]?.name ?? '']).slice(0, maxBackends),
  );
  return groups.filter((group) => kept.has(group));
}

function direct(member: Member): Hop {
  const { backendName, port, rewritePath, hostname } = member;
  return { backendName, port, rewritePath, hostname, members: [member] };
}

/** The Gateway's address is the endpoints' own, which outlasts a moment when the cluster reports none. */
function homeOn(
  found: KubeObject | undefined,
  namespace: string,
  members: readonly Member[],
): Home | undefined {
  const cluster = found && readCluster(found);
  const gateway = members[0]?.target;
  if (cluster?.providerConfigName === undefined || !gateway) return undefined;
  return { cluster, providerConfigName: cluster.providerConfigName, gateway, namespace };
}

/** Groups replicas' endpoints by cluster, as many as one rule takes. Undefined while a lookup is unanswered. */
function groupByCluster({ lookups, composite }: Call, members: readonly Member[]): Group[] | undefined {
  const { namespace } = identityOf(composite);
  const isReplica = ({ name, cluster, rewritePath }: Member): boolean =>
    cluster !== undefined && rewritePath === routePrefix(namespace, name);
  const ofReplicas = members.filter(isReplica);
  const clusters = new Map(
    ofReplicas.map(({ cluster = '' }) => [cluster, lookups.find(named(inferenceCluster, cluster))]),
  );
  const deployments = new Set(ofReplicas.flatMap(({ deployment }) => deployment ?? []));
  const replicas = [...deployments].map((name) =>
    lookups.find(labelled(modelReplica, { [label.deployment]: name }, namespace)),
  );
  if (!allAnswered([...clusters.values()]) || !allAnswered(replicas)) return undefined;

  const remoteNamespaces = new Map(
    replicas.flat().map((replica) => [replica.metadata.name, stringAt(replica, 'status', 'namespace')]),
  );
  const groups: Group[] = members
    .filter((member) => !isReplica(member))
    .map((member) => ({ members: [member] }));
  for (const [name, onCluster] of groupBy(ofReplicas, ({ cluster = '' }) => cluster)) {
    let number = 0;
    for (const [remoteNamespace, together] of groupBy(
      onCluster,
      (member) => remoteNamespaces.get(member.name) ?? namespace,
    )) {
      const home = homeOn(clusters.get(name)?.[0], remoteNamespace, together);
      const size = home ? maxBackends : 1;
      for (let start = 0; start < together.length; start += size) {
        const chunk = together.slice(start, start + size);
        groups.push({
          members: chunk,
          via: home && chunk.length > 1 ? { ...home, id: `${name}-${number++}` } : undefined,
        });
      }
    }
  }
  return groups;
}

function fanOut(
  call: Call,
  members: Member[],
  via: Home & { id: string },
): { hop: Hop; resources: [string, Composed][]; route: ObjectVerdict } {
  const service = identityOf(call.composite);
  const name = fitName(childName([service.name, 'via', via.id]), serviceName);
  const prefix = routePrefix(service.namespace, name);
  const { routing } = via.cluster.spec;
  // In lowest terms, so that a change elsewhere in the fleet needs no write to this cluster.
  const weights = normalized(members.map(({ routeWeight }) => routeWeight));
  const backendRefs = members.map((member, position) => ({
    ...backendReference(member.name, routing.backend),
    weight: weights[position],
  }));
  const manifest = engineRoute({ name, namespace: via.namespace }, routing.gateway, prefix, backendRefs);
  const object = remoteObject(manifest, {
    providerConfigName: via.providerConfigName,
    query: queryFor(manifest),
  });
  const route = judgeObject(object, call.observed.get(`fan-out-route-${via.id}`));
  const existing = (key: string, resource: KubeObject): [string, Composed] => [
    key,
    { resource, ready: call.observed.has(key) },
  ];
  return {
    hop: { backendName: name, port: via.gateway.port, rewritePath: prefix, members },
    route,
    resources: [
      [`fan-out-route-${via.id}`, { resource: object, ready: isReady(route) }],
      existing(
        `fan-out-service-${via.id}`,
        backendService({ name, namespace: service.namespace }, via.gateway),
      ),
      existing(
        `fan-out-${via.gateway.addressType.toLowerCase()}-${via.id}`,
        backendSlice(name, service.namespace, via.gateway),
      ),
    ],
  };
}

/** Fits the endpoints into one rule's backends. Undefined while a lookup is unanswered. */
export function layOut(call: Call, all: readonly Member[]): Layout | undefined {
  const members = all.filter(({ routeWeight }) => routeWeight > 0);
  const groups =
    members.length > maxBackends
      ? groupByCluster(call, members)
      : members.map((member): Group => ({ members: [member] }));
  if (!groups) return undefined;

  const kept = heaviest(groups);
  const leftOut = new Set(groups.filter((group) => !kept.includes(group)).flatMap((group) => group.members));
  const layout: Layout = { hops: [], resources: new Map(), remoteRoutes: [], leftOut };
  for (const group of kept) {
    if (!group.via) {
      layout.hops.push(...group.members.map(direct));
      continue;
    }
    const { hop, resources, route } = fanOut(call, group.members, group.via);
    for (const [key, composed] of resources) layout.resources.set(key, composed);
    // Until the cluster answers for the group, as many of its members as fit are routed to directly.
    const inUse = route.serving && resources.every(([key]) => call.observed.has(key));
    layout.remoteRoutes.push({ cluster: group.via.cluster.name, route, inUse });
    layout.hops.push(...(inUse ? [hop] : group.members.map(direct)));
  }
  return { ...layout, hops: heaviest(layout.hops) };
}

export function backendRefsOf(hops: readonly Hop[]): Fields[] {
  const weights = normalized(hops.map(weightOf));
  return hops.map(({ backendName, port, rewritePath, hostname }, position) => ({
    name: backendName,
    port,
    weight: weights[position],
    ...rewriting(rewritePath, hostname),
  }));
}
