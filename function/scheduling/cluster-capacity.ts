import { someNames } from '../conditions/message.ts';
import { isTerminating, type KubeObject } from '../kube/object.ts';
import { type Claim, mergeClaims, subtractClaims } from './admission.ts';
import { claimsOfReplica } from './claims.ts';
import type { Cluster } from './cluster.ts';
import { choosePools, type PoolOption, type PoolOptions } from './pools.ts';
import { isRejection, type Rejection } from './rejection.ts';
import type { SelectorBudgets } from './selector-budgets.ts';

/** What is claimed of one cluster's devices. The functions below return a changed copy, and never change it. */
export interface ClusterCapacity {
  /** The claims of every replica that exists, terminating ones included, since their pods still hold devices. */
  now: readonly Claim[];
  /** The claims once the replicas that are being deleted have gone, and those that wait for them have come. */
  later: readonly Claim[];
  /** The claims of each replica that is not being deleted, by `namespace/name`. */
  byReplica: ReadonlyMap<string, readonly Claim[]>;
  hasReservations: boolean;
  /** Set if some replica's claims can't be read. Nothing is admitted then, since any device may be in use. */
  unknownUsage?: Rejection;
}

export function replicaId(namespace: string | undefined, name: string | undefined): string {
  return `${namespace ?? ''}/${name ?? ''}`;
}

function malformed(ids: readonly string[]): Rejection {
  return {
    category: 'cluster',
    cause: `unknown usage, as ModelReplica ${someNames(ids)} is malformed`,
    fix: 'repair or delete that ModelReplica',
  };
}

/** `replicas` are every team's ModelReplicas on the cluster. */
export function capacityOf(
  { pools }: Cluster,
  replicas: readonly KubeObject[],
  budgets: SelectorBudgets,
): ClusterCapacity {
  const all: Claim[] = [];
  const byReplica = new Map<string, readonly Claim[]>();
  const unreadable: string[] = [];
  for (const replica of replicas) {
    const id = replicaId(replica.metadata.namespace, replica.metadata.name);
    const claims = claimsOfReplica(replica, pools, budgets);
    if (!claims) unreadable.push(id);
    else if (!isTerminating(replica)) byReplica.set(id, claims);
    all.push(...(claims ?? []));
  }
  return {
    now: mergeClaims(all),
    later: mergeClaims([...byReplica.values()].flat()),
    byReplica,
    hasReservations: false,
    unknownUsage: unreadable.length > 0 ? malformed(unreadable) : undefined,
  };
}

function laterWithout({ later, byReplica }: ClusterCapacity, ids: readonly string[]): readonly Claim[] {
  return subtractClaims(
    later,
    ids.flatMap((id) => byReplica.get(id) ?? []),
  );
}

/** The pools that can take these engines now without using devices that are reserved, or why there are none. */
export function fitNow(capacity: ClusterCapacity, options: PoolOptions): PoolOption[] | Rejection {
  const chosen = capacity.unknownUsage ?? choosePools(options, capacity.now);
  if (isRejection(chosen) || !capacity.hasReservations) return chosen;
  return fitLater(
    capacity,
    chosen.map((option) => [option]),
  );
}

/** The pools that can take them once deletions have finished, supposing that the replicas in `deleted` go too. */
export function fitLater(
  capacity: ClusterCapacity,
  options: PoolOptions,
  deleted: readonly string[] = [],
): PoolOption[] | Rejection {
  return capacity.unknownUsage ?? choosePools(options, laterWithout(capacity, deleted));
}

function plus(claims: readonly Claim[], chosen: readonly PoolOption[]): Claim[] {
  return mergeClaims([...claims, ...chosen.flatMap((option) => option.claims)]);
}

/** With devices taken for pods that are created now. */
export function withTaken(capacity: ClusterCapacity, chosen: readonly PoolOption[]): ClusterCapacity {
  return { ...capacity, now: plus(capacity.now, chosen), later: plus(capacity.later, chosen) };
}

/** With devices set aside for pods that are created once a deletion has freed them. */
export function withReserved(capacity: ClusterCapacity, chosen: readonly PoolOption[]): ClusterCapacity {
  return { ...capacity, later: plus(capacity.later, chosen), hasReservations: true };
}

/** With a replica marked as going to be deleted. Its devices are free later, but not now. */
export function withReleased(capacity: ClusterCapacity, id: string): ClusterCapacity {
  const byReplica = new Map(capacity.byReplica);
  byReplica.delete(id);
  return { ...capacity, later: laterWithout(capacity, [id]), byReplica };
}
