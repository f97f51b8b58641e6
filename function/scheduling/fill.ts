import type { EngineTemplate } from '../api/model-deployment.ts';
import { sortBy } from '../util/collections.ts';
import { claimsOfUsage } from './claims.ts';
import type { Cluster } from './cluster.ts';
import { type Constraints, whyNotArrive } from './filters.ts';
import { fit, type Options, optionsFor } from './pools.ts';
import { isRejection, type Rejection } from './rejection.ts';

export interface Candidate {
  cluster: Cluster;
  options: Options;
}

/** Clusters read beyond one for each replica to place, since published usage can be a minute old. */
const spareCandidates = 8;
/** A fleet of up to this many eligible clusters is read whole, whatever usage it publishes. */
const smallFleet = 16;

function spreadOrder(candidates: readonly Candidate[], ownCounts: ReadonlyMap<string, number>): Candidate[] {
  return sortBy(candidates, ({ cluster }) => [ownCounts.get(cluster.name) ?? 0, cluster.name]);
}

/** The clusters whose replicas are worth reading in order to place `count` more, and why not the others. */
export function shortlist(
  clusters: readonly Cluster[],
  demand: { constraints: Constraints; engines: readonly EngineTemplate[]; count: number },
  ownCounts: ReadonlyMap<string, number>,
): { candidates: Candidate[]; rejections: Map<string, Rejection> } {
  const rejections = new Map<string, Rejection>();
  const eligible = clusters.flatMap((cluster) => {
    const options = whyNotArrive(cluster, demand.constraints) ?? optionsFor(demand.engines, cluster.pools);
    if (!isRejection(options)) return [{ cluster, options }];
    rejections.set(cluster.name, options);
    return [];
  });

  const promising: Candidate[] = [];
  const full: Candidate[] = [];
  for (const candidate of spreadOrder(eligible, ownCounts)) {
    const { cluster, options } = candidate;
    if (promising.length >= Math.max(smallFleet, demand.count + spareCandidates)) {
      rejections.set(cluster.name, { category: 'capacity', cause: 'a turn still to come' });
      continue;
    }
    const estimate = fit(options, claimsOfUsage(cluster.usage));
    if (isRejection(estimate)) rejections.set(cluster.name, estimate);
    (isRejection(estimate) ? full : promising).push(candidate);
  }

  const candidates = [...promising, ...full.slice(0, Math.max(0, smallFleet - promising.length))];
  for (const { cluster } of candidates) rejections.delete(cluster.name);
  return { candidates, rejections };
}

/**
 * Places up to `count` replicas, each on the cluster with the fewest of the deployment's own.
 * `place` takes the room or says why it can't. Returns the clusters that refused.
 */
export function spread(
  candidates: readonly Candidate[],
  count: number,
  ownCounts: ReadonlyMap<string, number>,
  place: (candidate: Candidate) => Rejection | undefined,
): Map<string, Rejection> {
  const counts = new Map(ownCounts);
  const rejections = new Map<string, Rejection>();
  let open = candidates;
  for (let placed = 0; placed < count;) {
    const [next, ...rest] = spreadOrder(open, counts);
    if (!next) break;
    const rejection = place(next);
    if (rejection) {
      rejections.set(next.cluster.name, rejection);
      open = rest;
    } else {
      counts.set(next.cluster.name, (counts.get(next.cluster.name) ?? 0) + 1);
      placed += 1;
    }
  }
  return rejections;
}
