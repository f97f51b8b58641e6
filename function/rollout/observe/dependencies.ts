/** Asks Crossplane for what every pass needs. The rest of the fleet is fetched only to place replicas: see capacity.ts. */
import { inferenceCluster } from '../../api/inference-cluster.ts';
import { modelCache } from '../../api/model-cache.ts';
import type { Call, Lookups } from '../../composition/contract.ts';
import { allAnswered, named } from '../../composition/handler.ts';
import { conditionOf } from '../../kube/condition.ts';
import { isTerminating, type KubeObject } from '../../kube/object.ts';
import { lookUpAllServices, lookUpServicesSelecting } from '../../routing/service-summary.ts';
import { type Cache, readCache } from '../../scheduling/cache.ts';
import { footprintOf, replicasOn } from '../../scheduling/claims.ts';
import { type Cluster, readCluster } from '../../scheduling/cluster.ts';
import { mayLoseRace } from '../../scheduling/race.ts';
import { lookUpReports, type Observation } from '../../scheduling/report.ts';
import { groupBy } from '../../util/collections.ts';
import { isWithdrawn } from '../availability.ts';
import { replicasCheckedBy } from '../job-run.ts';
import { type Replica, withheldAs } from '../replica.ts';
import type { Slot } from '../slots.ts';

export interface Dependencies {
  /** The clusters that the deployment's replicas and orphans are on, less any that no longer exist. */
  clusters: ReadonlyMap<string, Cluster>;
  /** The caches of its latest and stable revisions. */
  caches: ReadonlyMap<string, Cache>;
  /** The ModelServices that select its replicas, and perhaps others of its namespace. */
  services: readonly KubeObject[];
  /** Every team's replicas on each cluster where one of its own has yet to come up, and so could be in a race. */
  contested: ReadonlyMap<string, KubeObject[]>;
  /** The reports, or why there are none, of the clusters where one of its replicas is not ready, or has a Job beside it. */
  reports: ReadonlyMap<string, Observation>;
}

function lookUpServices(
  { composite, lookups }: Call,
  namespace: string,
  replicas: readonly Replica[],
  isRemoving: boolean,
): readonly KubeObject[] | undefined {
  if (replicas.length === 0 && !isRemoving) return [];
  // A service that is not being reconciled has a stale summary, or none, so summaries serve only while no route must change.
  const areRoutesSettled =
    !isRemoving &&
    !replicas.some(isWithdrawn) &&
    conditionOf(composite, 'TrafficRoutingApplied')?.status === 'True';
  const endpoints = replicas.map(({ observedEndpoint, desired }) => observedEndpoint ?? desired);
  return areRoutesSettled
    ? lookUpServicesSelecting(lookups, namespace, endpoints)
    : lookUpAllServices(lookups, namespace);
}

/** Asks for everything at once, to save round trips. Undefined until Crossplane has answered all of it. */
export function lookUpDependencies(
  call: Call,
  namespace: string,
  replicas: readonly Replica[],
  orphans: readonly Slot[],
  cacheNames: readonly string[],
  isUpdating: boolean,
): Dependencies | undefined {
  const { lookups, now, observed: composed } = call;
  const clustersOf = (some: readonly Slot[]): string[] => [...new Set(some.map(({ cluster }) => cluster))];
  const clusters = clustersOf([...replicas, ...orphans]).map((name) =>
    lookups.find(named(inferenceCluster, name)),
  );
  const caches = cacheNames.map((name) => lookups.find(named(modelCache, name, namespace)));
  // An update may have deleted the last replica, which routes can still name.
  const services = lookUpServices(call, namespace, replicas, isUpdating || orphans.length > 0);
  const starting = replicas.filter(({ observed }) => observed && mayLoseRace(observed));
  const contested = lookUpReplicasOn(lookups, clustersOf(starting), replicas, namespace);
  if (!contested || !allAnswered(clusters) || !allAnswered(caches)) return undefined;
  const found = clusters.flat().map(readCluster);
  const checked = new Set([...composed.values()].map((object) => replicasCheckedBy(object)[0]));
  const unsettled = clustersOf(
    replicas.filter((replica) => replica.health.unready ?? withheldAs(replica) ?? checked.has(replica.name)),
  );
  const observed = found.filter(({ name }) => unsettled.includes(name));
  const reports = lookUpReports(lookups, observed, now);
  if (!services || !reports) return undefined;
  return {
    clusters: new Map(found.map((cluster) => [cluster.name, cluster])),
    caches: new Map(
      caches.flatMap(([object]) => readCache(object) ?? []).map((cache) => [cache.name, cache]),
    ),
    services: services.filter((service) => !isTerminating(service)),
    contested,
    reports,
  };
}

/**
 * Crossplane reads the listed replicas and our composed ones at different moments, from caches, so either may lack
 * one that the other has. Ours replace their copies in the list, so that each is counted exactly once.
 */
function withOwn(listed: readonly KubeObject[], own: readonly Replica[], namespace: string): KubeObject[] {
  const names = new Set(own.map(({ name }) => name));
  const others = listed.filter(
    ({ metadata }) => (metadata.namespace ?? namespace) !== namespace || !names.has(metadata.name ?? ''),
  );
  const ours = own.map(({ name, observed, desired }) => {
    const replica = observed && footprintOf(observed) ? observed : desired;
    return { ...replica, metadata: { ...replica.metadata, name, namespace } };
  });
  return [...others, ...ours];
}

/** Asks for every team's replicas on these clusters. Undefined until Crossplane has answered. */
export function lookUpReplicasOn(
  lookups: Lookups,
  clusters: readonly string[],
  own: readonly Replica[],
  namespace: string,
): Map<string, KubeObject[]> | undefined {
  const lists = clusters.map((name) => lookups.find(replicasOn(name)));
  if (!allAnswered(lists)) return undefined;
  const ownByCluster = groupBy(own, ({ cluster }) => cluster);
  return new Map(
    clusters.map((name, position) => [
      name,
      withOwn(lists[position] ?? [], ownByCluster.get(name) ?? [], namespace),
    ]),
  );
}
