import type { GpuPool } from '../../api/inference-cluster.ts';
import { sum } from '../../util/collections.ts';
import { at, listAt, numberAt, stringAt } from '../../util/fields.ts';

/** Numbers of devices, by device class. */
export type Devices = ReadonlyMap<string, number>;

/** A node that is `down` may come back. One that is `gone` has left its pool. */
export type NodeState = 'up' | 'down' | 'gone';

export interface Binding {
  readonly node: string;
  readonly state: NodeState;
  release: () => void;
}

interface Node {
  state: NodeState;
  claims: Set<{ devices: Devices }>;
}

interface Pool {
  name: string;
  size: number;
  capacity: Devices;
  /** A node is listed from its first use, as a pool may be huge. */
  nodes: (Node | undefined)[];
}

function countBy(items: readonly unknown[]): Devices {
  const counts = new Map<string, number>();
  for (const item of items) {
    const deviceClass = stringAt(item, 'deviceClassName') ?? '';
    counts.set(deviceClass, (counts.get(deviceClass) ?? 0) + (numberAt(item, 'count') ?? 1));
  }
  return counts;
}

/** What a pod with these ResourceClaimTemplates claims. */
export function claimedDevices(templates: readonly unknown[]): Devices {
  const requests = templates.flatMap((template) => listAt(template, 'spec', 'spec', 'devices', 'requests'));
  return countBy(requests.map((request) => at(request, 'exactly')));
}

function capacityOf({ devices }: GpuPool): Devices {
  return countBy(devices.filter((device) => stringAt(device, 'claim') !== 'Synthetic'));
}

function sameDevices(a: Devices, b: Devices): boolean {
  return a.size === b.size && [...a].every(([deviceClass, count]) => b.get(deviceClass) === count);
}

function nodeAt({ nodes }: Pool, index: number): Node {
  return (nodes[index] ??= { state: 'up', claims: new Set() });
}

/** A cluster's nodes and the devices in use on them. A node is named for its pool and its position, as in `gpus-0`. */
export class Nodes {
  readonly #pools: Pool[] = [];
  /** The pools that were declared last time. */
  #declared: Pool[] = [];

  /**
   * A new pool that takes the place of one with the same devices is that pool renamed, and has its nodes. Any other
   * pool that is no longer declared stays as it is. A pool that shrinks loses its last nodes.
   */
  setPools(declared: readonly GpuPool[]): void {
    const dropped = this.#declared.filter((pool) => !declared.some(({ name }) => name === pool.name));
    this.#declared = declared.map((described) => {
      const { name, nodes: size } = described;
      const capacity = capacityOf(described);
      const pool =
        this.#pools.find((each) => each.name === name) ??
        dropped.find((each) => sameDevices(each.capacity, capacity)) ??
        this.#add();
      if (dropped.includes(pool)) dropped.splice(dropped.indexOf(pool), 1);
      for (const node of pool.nodes.splice(size)) if (node) node.state = 'gone';
      return Object.assign(pool, { name, size, capacity });
    });
  }

  /** Throws unless there is such a node. */
  setState(name: string, state: 'up' | 'down'): void {
    const found = this.#find(name);
    if (found && found.index < found.pool.size) {
      nodeAt(found.pool, found.index).state = state;
      return;
    }
    const ranges = this.#pools
      .filter(({ size }) => size > 0)
      .map((pool) => `${pool.name}-0${pool.size > 1 ? ` to ${pool.name}-${pool.size - 1}` : ''}`);
    throw new Error(`there is no node "${name}"; the cluster has ${ranges.join(', ') || 'none'}`);
  }

  /**
   * Binds to the emptiest node that fits. Spreading pods fragments a pool the most, so placement is tested against its
   * worst case.
   */
  bind(poolName: string | undefined, devices: Devices): Binding | undefined {
    if (poolName === undefined && devices.size === 0) return outsidePools('system');
    for (const pool of this.#pools) {
      if (poolName !== undefined && pool.name !== poolName) continue;
      const index = emptiestNode(pool, devices);
      if (index !== undefined) return claim(pool, index, devices);
    }
    return undefined;
  }

  /** Takes the devices on that node, whether or not they are free. */
  bindTo(node: string, devices: Devices): Binding {
    const found = this.#find(node);
    return found ? claim(found.pool, found.index, devices) : outsidePools(node);
  }

  #add(): Pool {
    const pool = { name: '', size: 0, capacity: new Map(), nodes: [] };
    this.#pools.push(pool);
    return pool;
  }

  #find(node: string): { pool: Pool; index: number } | undefined {
    const [, poolName, index] = /^(.*)-(\d+)$/.exec(node) ?? [];
    const pool = this.#pools.find(({ name }) => name === poolName);
    return pool && { pool, index: Number(index) };
  }
}

/** A node outside every pool has no devices to track, and never fails. */
function outsidePools(node: string): Binding {
  return { node, state: 'up', release: () => undefined };
}

function claim(pool: Pool, index: number, devices: Devices): Binding {
  const node = nodeAt(pool, index);
  const taken = { devices };
  node.claims.add(taken);
  return {
    get node() {
      return `${pool.name}-${index}`;
    },
    get state() {
      return node.state;
    },
    release: () => node.claims.delete(taken),
  };
}

function emptiestNode({ size, capacity, nodes }: Pool, wanted: Devices): number | undefined {
  let best: { index: number; load: number } | undefined;
  for (let index = 0; index < Math.min(size, nodes.length + 1); index++) {
    if (nodes[index]?.state === 'down') continue;
    const claims = [...(nodes[index]?.claims ?? [])];
    const fits = [...wanted].every(([deviceClass, count]) => {
      const used = sum(claims.map(({ devices }) => devices.get(deviceClass) ?? 0));
      return used + count <= (capacity.get(deviceClass) ?? 0);
    });
    const load = sum(claims.flatMap(({ devices }) => [...devices.values()]));
    if (fits && (!best || load < best.load)) best = { index, load };
  }
  return best?.index;
}
