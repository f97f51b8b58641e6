/** Picks the clusters whose replicas are worth fetching, so that placement costs about the same on any fleet. */
import type { EngineTemplate } from '../api/model-deployment.ts';
import { claimsOfUsage } from './claims.ts';
import type { Cluster } from './cluster.ts';
import { type Constraints, whyCannotPlace } from './filters.ts';
import { choosePools, matchPools } from './pools.ts';
import { isRejection, type Rejection } from './rejection.ts';
import { type Candidate, rankCandidates, type ScoreContext } from './scores.ts';
import type { SelectorBudgets } from './selector-budgets.ts';

/** A number of identical replicas that need a place. */
export interface Demand {
  constraints: Constraints;
  engines: readonly EngineTemplate[];
  count: number;
}

export interface Shortlist {
  candidates: readonly Candidate[];
  /** Why each of the other clusters is not a candidate, by name. */
  rejections: ReadonlyMap<string, Rejection>;
}

/** The usage that a cluster publishes can be a minute old, so this many more clusters are read than seem needed. */
const spareCandidates = 8;
/** Up to this many eligible clusters are all read, whatever usage they publish. */
const smallFleet = 16;

/** Runs the filters and matches the cluster's hardware. What is in use there plays no part. */
export function filterCluster(
  cluster: Cluster,
  { constraints, engines }: Demand,
  budgets: SelectorBudgets,
): Candidate | Rejection {
  const options = whyCannotPlace(cluster, constraints) ?? matchPools(engines, cluster.pools, budgets);
  return isRejection(options) ? options : { cluster, options };
}

/** Filters the clusters, scores them, and keeps the best of those whose published usage leaves enough free. */
export function shortlist(
  clusters: readonly Cluster[],
  demand: Demand,
  context: ScoreContext,
  budgets: SelectorBudgets,
): Shortlist {
  const rejections = new Map<string, Rejection>();
  const eligible = clusters.flatMap((cluster) => {
    const result = filterCluster(cluster, demand, budgets);
    if (!isRejection(result)) return [result];
    rejections.set(cluster.name, result);
    return [];
  });

  const promising: Candidate[] = [];
  const full: Candidate[] = [];
  for (const candidate of rankCandidates(eligible, context)) {
    const { cluster, options } = candidate;
    if (promising.length >= Math.max(smallFleet, demand.count + spareCandidates)) {
      rejections.set(cluster.name, { category: 'capacity', cause: 'capacity not checked in this pass' });
      continue;
    }
    const estimate = choosePools(options, claimsOfUsage(cluster.usage));
    if (isRejection(estimate)) rejections.set(cluster.name, estimate);
    (isRejection(estimate) ? full : promising).push(candidate);
  }

  const candidates = [...promising, ...full.slice(0, Math.max(0, smallFleet - promising.length))];
  for (const { cluster } of candidates) rejections.delete(cluster.name);
  return { candidates, rejections };
}
