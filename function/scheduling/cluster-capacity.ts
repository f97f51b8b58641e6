import type { GpuPool } from '../api/inference-cluster.ts';
import { someNames } from '../conditions/message.ts';
import { isTerminating, type KubeObject } from '../kube/object.ts';
import { canAdmit, type Claim, mergeClaims, subtractClaims } from './admission.ts';
import { claimsOfReplica } from './claims.ts';
import type { Cluster } from './cluster.ts';
import {
  type BoundPod,
  type Inventory,
  leavingPods,
  type NodeRoom,
  type ObservedNodes,
  offeredTo,
  pendingClaimOf,
  podsOfReplica,
  unbound,
  withoutPods,
  withRoom,
} from './inventory.ts';
import type { PoolOption, PoolOptions } from './pools.ts';
import { allowancesOf, charged } from './quotas.ts';
import { raceWinners } from './race.ts';
import { isRejection, type Rejection } from './rejection.ts';
import { choosePools, type Load, type Races, type Room } from './room.ts';
import type { SelectorBudgets } from './selector-budgets.ts';
import { toleratesNode } from './taints.ts';

interface Holding {
  replica: KubeObject;
  /** Less those of `pods`. */
  claims: readonly Claim[];
  pods: readonly BoundPod[];
  /** What counts against the quotas of the namespace that is placing. */
  charges: readonly Claim[];
}

/** What is claimed of one cluster's devices. The functions below return a changed copy, and never change it. */
export interface ClusterCapacity {
  /** With every replica that exists, terminating ones included, since their pods still hold devices. */
  now: Room;
  /** Once the replicas that are being deleted have gone, and those that wait for them have come. */
  later: Room;
  /** What each replica that is not being deleted would free, by `namespace/name`. */
  byReplica: ReadonlyMap<string, Holding>;
  /** What the winners among these replicas would keep of these nodes. Absent if no pod waits for a node. */
  runRace?: (replicas: readonly KubeObject[], nodes: ObservedNodes) => Load;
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

/** A race is costly, and most questions are answered without it, so it is run only when it is first needed. */
function racesAmong(
  entrants: readonly Holding[],
  nodes: ObservedNodes,
  runRace: ClusterCapacity['runRace'],
  newcomers: readonly Claim[] = [],
): Races | undefined {
  if (!runRace) return undefined;
  let winners: Load | undefined;
  const replicas = entrants.map(({ replica }) => replica);
  return { winners: () => (winners ??= runRace(replicas, nodes)), newcomers };
}

/** `replicas` are every team's ModelReplicas on the cluster, and `namespace` is the team that is placing. */
export function capacityOf(
  cluster: Cluster,
  namespace: string,
  replicas: readonly KubeObject[],
  inventory: Inventory,
  budgets: SelectorBudgets,
): ClusterCapacity {
  const { pools, spec } = cluster;
  const all: Claim[] = [];
  const byReplica = new Map<string, Holding>();
  const unreadable: string[] = [];
  const allCharges: Claim[] = [];
  const leaving = leavingPods(inventory, cluster, replicas);
  const offered = offeredTo(namespace, inventory, leaving);
  for (const replica of replicas) {
    const id = replicaId(replica.metadata.namespace, replica.metadata.name);
    const promised = claimsOfReplica(replica, pools, budgets);
    const pods = podsOfReplica(inventory, replica);
    const claims = unbound(promised ?? [], inventory, pods);
    const charges = replica.metadata.namespace === namespace ? (promised ?? []) : [];
    allCharges.push(...charges);
    if (!promised) unreadable.push(id);
    else if (isTerminating(replica)) leaving.push(...pods);
    else byReplica.set(id, { replica, claims, pods, charges });
    all.push(...claims);
  }
  const allowances = allowancesOf(spec.quotas, namespace);
  const staying = [...byReplica.values()];
  const laterNodes = withoutPods(inventory.nodes, leaving);
  const runRace: ClusterCapacity['runRace'] = all.some(({ pending }) => pending)
    ? (entrants, nodes) => raceWinners(entrants, pools, { ...inventory, nodes }, budgets)
    : undefined;
  return {
    now: {
      claims: mergeClaims(all),
      nodes: offered.nodes,
      races: racesAmong(staying, offered.nodes, runRace),
      allowances: charged(allowances, allCharges),
    },
    later: {
      claims: mergeClaims(staying.flatMap(({ claims }) => claims)),
      allowances: charged(
        allowances,
        staying.flatMap(({ charges }) => charges),
      ),
      nodes: laterNodes,
      races: racesAmong(staying, laterNodes, runRace),
    },
    byReplica,
    runRace,
    hasReservations: false,
    unknownUsage: unreadable.length > 0 ? malformed(unreadable) : undefined,
  };
}

function isOnUnusableNode(
  { nodes }: Room,
  { pool, node: position }: BoundPod,
  engines: readonly PoolOption[],
): boolean {
  const { count, taints = [] } = nodes.get(pool)?.[position] ?? {};
  return (
    count === 0 || engines.some((each) => each.pool.name === pool && !toleratesNode(each.engine, taints))
  );
}

/** Pods that find no node, as in a pool that has shrunk, take the first devices that are freed. */
function isWantedByStrandedPods({ claims, nodes }: Room, own: Holding, pool: GpuPool): boolean {
  const waiting = subtractClaims(claims, own.claims);
  const roomIn = (all: ObservedNodes): NodeRoom[] => withRoom(all.get(pool.name) ?? []);
  if (canAdmit(pool, [], waiting, roomIn(nodes))) return false;
  const successors = mergeClaims(own.pods.map(pendingClaimOf));
  return !canAdmit(pool, waiting, successors, roomIn(withoutPods(nodes, own.pods)));
}

/** Whether a pod of the replica, once stopped, might leave no devices for a pod of these engines in its place. */
export function wouldLoseDevices(
  { now, later, byReplica }: ClusterCapacity,
  id: string,
  engines: readonly PoolOption[],
): boolean {
  const own = byReplica.get(id);
  if (!own) return false;
  return (
    own.pods.some((pod) => isOnUnusableNode(now, pod, engines)) ||
    engines.some(({ pool }) => isWantedByStrandedPods(later, own, pool))
  );
}

function laterWithout({ later, byReplica, runRace }: ClusterCapacity, ids: readonly string[]): Room {
  const gone = ids.flatMap((id) => byReplica.get(id) ?? []);
  if (gone.length === 0) return later;
  const staying = [...byReplica.values()].filter((holding) => !gone.includes(holding));
  const nodes = withoutPods(
    later.nodes,
    gone.flatMap(({ pods }) => pods),
  );
  return {
    claims: subtractClaims(
      later.claims,
      gone.flatMap(({ claims }) => claims),
    ),
    allowances: charged(
      later.allowances,
      gone.flatMap(({ charges }) => charges),
      -1,
    ),
    nodes,
    races: racesAmong(staying, nodes, runRace, later.races?.newcomers),
  };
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

function plus({ claims, nodes, races, allowances }: Room, chosen: readonly PoolOption[]): Room {
  const added = chosen.flatMap((option) => option.claims);
  return {
    claims: mergeClaims([...claims, ...added]),
    nodes,
    races: races && { ...races, newcomers: mergeClaims([...races.newcomers, ...added]) },
    allowances: charged(allowances, added),
  };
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

/** With a replica's share of the quota free at once, because it is deleted in this pass. Its devices are not. */
export function withQuotaReturned(capacity: ClusterCapacity, id: string): ClusterCapacity {
  const allowances = charged(capacity.now.allowances, capacity.byReplica.get(id)?.charges ?? [], -1);
  return { ...withReleased(capacity, id), now: { ...capacity.now, allowances } };
}
