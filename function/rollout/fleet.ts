import { inferenceCluster } from '../api/inference-cluster.ts';
import { modelCache } from '../api/model-cache.ts';
import { modelService } from '../api/model-service.ts';
import type { Lookups } from '../composition/contract.ts';
import { allAnswered, findLabelled, labelled, named } from '../composition/handler.ts';
import { isTerminating, type KubeObject, matchesLabels } from '../kube/object.ts';
import { type Cache, readCache } from '../scheduling/cache.ts';
import { footprintOf, replicasOn } from '../scheduling/claims.ts';
import { type Cluster, readCluster } from '../scheduling/cluster.ts';
import type { Constraints } from '../scheduling/filters.ts';
import { mayLoseRace } from '../scheduling/race.ts';
import { groupBy } from '../util/collections.ts';
import type { Replica } from './replica.ts';

/*
 * What a deployment reads, in three rounds: its own things; then, only if it needs room, the selected
 * clusters; then the replicas on a few of those. Each reader asks for all that its round needs, and returns
 * undefined until all of it has been answered.
 */

export interface OwnThings {
  /** The clusters that its replicas are on, less any that no longer exist. */
  clusters: ReadonlyMap<string, Cluster>;
  caches: ReadonlyMap<string, Cache>;
  /** The ModelServices of its namespace. */
  services: readonly KubeObject[];
  /** Every team's replicas on the clusters where one of its own has yet to come up. */
  contested: ReadonlyMap<string, KubeObject[]>;
}

export function readOwnThings(
  lookups: Lookups,
  namespace: string,
  replicas: readonly Replica[],
  cacheNames: readonly string[],
): OwnThings | undefined {
  const clustersOf = (some: readonly Replica[]): string[] => [...new Set(some.map(({ cluster }) => cluster))];
  const clusters = clustersOf(replicas).map((name) => lookups.find(named(inferenceCluster, name)));
  const caches = cacheNames.map((name) => lookups.find(named(modelCache, name, namespace)));
  const services = replicas.length > 0 ? lookups.find(labelled(modelService, {}, namespace)) : [];
  const starting = replicas.filter(({ observed }) => observed && mayLoseRace(observed));
  const contested = readNeighbours(lookups, clustersOf(starting), replicas, namespace);
  if (!services || !contested || !allAnswered(clusters) || !allAnswered(caches)) return undefined;
  return {
    clusters: new Map(clusters.flat().map((object) => [object.metadata.name ?? '', readCluster(object)])),
    caches: new Map(
      caches.flatMap(([object]) => readCache(object) ?? []).map((cache) => [cache.name, cache]),
    ),
    services: services.filter((service) => !isTerminating(service)),
    contested,
  };
}

export function readSelectedClusters(
  lookups: Lookups,
  { clusterLabels, cache }: Constraints,
): Cluster[] | undefined {
  const labels = { ...cache?.clusterLabels, ...clusterLabels };
  const agree = matchesLabels(labels, cache?.clusterLabels ?? {});
  return agree ? findLabelled(lookups, inferenceCluster, labels)?.map(readCluster) : [];
}

/** Crossplane reads both lists from caches, so either may lack a replica that the other has. */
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

/** Every team's replicas, by cluster. */
export function readNeighbours(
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
