/** Placement's second step. The filters say which clusters may take a replica, and the scores say which is best. */
import { sortBy } from '../util/collections.ts';
import type { Cluster } from './cluster.ts';
import type { PoolOptions } from './pools.ts';

/** A cluster that passed every filter, with the pools on which each engine could run. */
export interface Candidate {
  cluster: Cluster;
  options: PoolOptions;
}

/** What a score may know of the deployment that is being placed. */
export interface ScoreContext {
  /** How many replicas the deployment has on each cluster, including those just placed. */
  replicasByCluster: ReadonlyMap<string, number>;
}

/** A higher score is better. */
type Score = (candidate: Candidate, context: ScoreContext) => number;

/** Spreads a deployment's replicas, so that losing one cluster costs as few of them as possible. */
const fewestReplicas: Score = ({ cluster }, { replicasByCluster }) =>
  -(replicasByCluster.get(cluster.name) ?? 0);

/** Most important first. A later score only breaks the ties that the ones before it leave. */
const scores: readonly Score[] = [fewestReplicas];

/** Best first. The cluster's name settles a tie, so that every function pod makes the same choice. */
export function rankCandidates(candidates: readonly Candidate[], context: ScoreContext): Candidate[] {
  return sortBy(candidates, (candidate) => [
    ...scores.map((score) => -score(candidate, context)),
    candidate.cluster.name,
  ]);
}
