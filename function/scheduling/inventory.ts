/** A cluster's nodes and our pods on them, from the observer's report, in terms of the devices that its pools declare. */
import {
  mayBeIn,
  parsePodEntry,
  type PoolReport,
  shortWorkloadId,
  workloadId,
} from '../api/cluster-report.ts';
import type { GpuPool } from '../api/inference-cluster.ts';
import type { KubeObject } from '../kube/object.ts';
import { groupBy, sortBy, sum } from '../util/collections.ts';
import { listAt, stringAt } from '../util/fields.ts';
import { perObject } from '../util/memo.ts';
import { type Claim, subtractClaims } from './admission.ts';
import { claimable } from './claims.ts';
import type { Cluster } from './cluster.ts';
import type { DeviceCounts } from './prospects.ts';
import type { FreshReport } from './report.ts';
import type { AnyTaint } from './taints.ts';

/** Some nodes of one pool that are alike. */
export interface NodeRoom {
  free: DeviceCounts;
  /** 0 for a node that takes no new pod. */
  count: number;
  taints: readonly AnyTaint[];
  /** They don't exist, but the autoscaler may add them. */
  isHeadroom: boolean;
}

/** By pool. A pool that is absent is judged by what it declares. */
export type ObservedNodes = ReadonlyMap<string, readonly NodeRoom[]>;

export interface BoundPod {
  /** As the report names it. */
  workload: string;
  pool: string;
  /** Its node's position in that pool's list. */
  node: number;
  devices: DeviceCounts;
}

export interface Inventory {
  nodes: ObservedNodes;
  /** By short workload id. */
  pods: ReadonlyMap<string, readonly BoundPod[]>;
}

const noInventory: Inventory = { nodes: new Map(), pods: new Map() };

export function nodeCountOf(reported: PoolReport | undefined): number {
  return sum(reported?.nodes.map(({ count = 1 }) => count) ?? []);
}

/** How many more nodes the pool's autoscaler may add. */
export function headroomOf(pool: GpuPool, reported: PoolReport | undefined): number {
  return pool.autoscaled ? Math.max(0, pool.nodes - nodeCountOf(reported)) : 0;
}

function readPool(pool: GpuPool, reported: PoolReport | undefined): { nodes: NodeRoom[]; pods: BoundPod[] } {
  const { drivers = [], nodes = [] } = reported ?? {};
  const columns = claimable(pool).map((device) => ({
    ...device,
    column: drivers.findIndex(({ name }) => name === device.driver),
  }));
  const perNode = drivers.map((driver) => driver.perNode);
  const existing = nodes.map(({ count = 1, closed, taints = [], devices = perNode, used = [] }) => ({
    // A driver may publish more than the class describes, such as partitions of its GPUs, so the class is the limit.
    free: new Map(
      columns.map(({ name, count: declared, column }) => [
        name,
        Math.max(0, Math.min(declared, devices[column] ?? 0) - (used[column] ?? 0)),
      ]),
    ),
    count: closed ? 0 : count,
    taints,
    isHeadroom: false,
  }));
  const whole = new Map(columns.map(({ name, count }) => [name, count]));
  const pods = nodes.flatMap(({ pods: entries = [] }, node) =>
    entries.map(parsePodEntry).map(({ workload, devices }) => {
      const held = columns.map(({ name, column }) => [name, devices[column] ?? 0] as const);
      return { workload, pool: pool.name, node, devices: new Map(held.filter(([, count]) => count > 0)) };
    }),
  );
  const headroom = { free: whole, count: headroomOf(pool, reported), taints: [], isHeadroom: true };
  return { nodes: [...existing, headroom], pods };
}

/** The report counts devices by driver, so it can't speak for a pool with two kinds of device from one driver. */
export function isCountable(pool: GpuPool): boolean {
  return new Set(claimable(pool).map(({ driver }) => driver)).size === claimable(pool).length;
}

export function inventoryOf(pools: readonly GpuPool[], report: FreshReport | undefined): Inventory {
  const reported = report?.pools();
  if (!reported) return noInventory;
  const read = pools.filter(isCountable).map((pool) => ({
    name: pool.name,
    ...readPool(
      pool,
      reported.find(({ name }) => name === pool.name),
    ),
  }));
  return {
    nodes: new Map(read.map(({ name, nodes }) => [name, nodes])),
    pods: groupBy(
      read.flatMap(({ pods }) => pods),
      ({ workload }) => shortWorkloadId(workload),
    ),
  };
}

export function podsOfReplica({ pods }: Inventory, replica: KubeObject): BoundPod[] {
  if (pods.size === 0) return [];
  const namespace = stringAt(replica, 'status', 'namespace') ?? '';
  return listAt(replica, 'status', 'workloads').flatMap(
    (name) => pods.get(shortWorkloadId(workloadId(namespace, String(name)))) ?? [],
  );
}

/** The pods that belong to none of these replicas. */
export function unownedPods(inventory: Inventory, replicas: readonly KubeObject[]): BoundPod[] {
  const owned = new Set(replicas.flatMap((replica) => podsOfReplica(inventory, replica)));
  return [...inventory.pods.values()].flat().filter((pod) => !owned.has(pod));
}

/** The report may lag a moment behind a deletion, so pods without a replica are taken to be leaving at first. */
export function leavingPods(
  inventory: Inventory,
  { hasUnownedPods }: Cluster,
  replicas: readonly KubeObject[],
): BoundPod[] {
  return hasUnownedPods ? [] : unownedPods(inventory, replicas);
}

/**
 * The inventory with the devices of the team's own leaving pods free. A team that has deleted a replica to make room must
 * get that room before the report offers it to the others.
 */
export function offeredTo(namespace: string, inventory: Inventory, leaving: readonly BoundPod[]): Inventory {
  const freed = leaving.filter(({ workload }) => mayBeIn(namespace, workload));
  return { ...inventory, nodes: withoutPods(inventory.nodes, freed) };
}

/** What the pod would claim if it had no node. */
export function pendingClaimOf({ pool, devices }: BoundPod): Claim {
  return { pool, devices, pods: 1, pending: true };
}

/** The claims that the nodes' free devices don't yet account for: on observed pools, those of pods without a node. */
export function unbound(
  claims: readonly Claim[],
  { nodes }: Inventory,
  pods: readonly BoundPod[],
): readonly Claim[] {
  if (nodes.size === 0) return claims;
  return subtractClaims(
    claims.map((claim) => (nodes.has(claim.pool) ? { ...claim, pending: true } : claim)),
    pods.map(pendingClaimOf),
  );
}

/** The nodes once these pods have left them. */
export function withoutPods(nodes: ObservedNodes, pods: readonly BoundPod[]): ObservedNodes {
  if (pods.length === 0) return nodes;
  const changed = new Map([...nodes].map(([pool, list]) => [pool, [...list]]));
  for (const { pool, node: position, devices } of pods) {
    const list = changed.get(pool);
    const node = list?.[position];
    if (!list || !node) continue;
    const free = new Map([...node.free].map(([name, count]) => [name, count + (devices.get(name) ?? 0)]));
    list[position] = { ...node, free };
  }
  return changed;
}

/** The usable nodes that have anything free, with equal ones counted together, emptiest first. */
export const withRoom = perObject((nodes: readonly NodeRoom[]): NodeRoom[] => {
  const freeOn = ({ free }: NodeRoom): number => sum([...free.values()]);
  const alike = groupBy(
    nodes.filter((node) => node.count > 0 && freeOn(node) > 0),
    ({ free, taints, isHeadroom }) => JSON.stringify([[...free], taints, isHeadroom]),
  );
  const merged = [...alike.values()].flatMap((group) =>
    group[0] ? { ...group[0], count: sum(group.map(({ count }) => count)) } : [],
  );
  return sortBy(merged, (node) => [-freeOn(node), ...node.free.values()]);
});
