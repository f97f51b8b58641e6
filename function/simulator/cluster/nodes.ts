import type { GpuPool } from '../../api/inference-cluster.ts';
import { sum } from '../../util/collections.ts';
import { at, listAt, numberAt, stringAt } from '../../util/fields.ts';

/** Numbers of devices, by device class. */
export type Devices = ReadonlyMap<string, number>;

export interface Binding {
  node: string;
  release: () => void;
}

interface Pool {
  size: number;
  capacity: Devices;
  /** The claims on each node. A node is listed from its first use, as a pool may be huge. */
  nodes: Set<{ devices: Devices }>[];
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

/** A cluster's nodes and the devices in use on them. */
export class Nodes {
  readonly #pools = new Map<string, Pool>();

  /** Pods that are already bound stay where they are, even past the new size. */
  setPool({ name, nodes: size, devices }: GpuPool): void {
    const capacity = countBy(devices.filter((device) => stringAt(device, 'claim') !== 'Synthetic'));
    this.#pools.set(name, { size, capacity, nodes: this.#pools.get(name)?.nodes ?? [] });
  }

  /**
   * Binds to the emptiest node that fits. Spreading pods fragments a pool the most, so placement is tested against its
   * worst case.
   */
  bind(poolName: string | undefined, devices: Devices): Binding | undefined {
    if (poolName === undefined && devices.size === 0) return { node: 'system', release: () => undefined };
    for (const [name, pool] of this.#pools) {
      if (poolName !== undefined && name !== poolName) continue;
      const index = emptiestNode(pool, devices);
      if (index !== undefined) return this.bindTo(`${name}-${index}`, devices);
    }
    return undefined;
  }

  /** Takes the devices on that node, whether or not they are free. A node outside every pool has none to track. */
  bindTo(node: string, devices: Devices): Binding {
    const dash = node.lastIndexOf('-');
    const nodes = this.#pools.get(node.slice(0, dash))?.nodes ?? [];
    const claims = (nodes[Number(node.slice(dash + 1))] ??= new Set());
    const claim = { devices };
    claims.add(claim);
    return { node, release: () => claims.delete(claim) };
  }
}

function emptiestNode({ size, capacity, nodes }: Pool, wanted: Devices): number | undefined {
  let best: { index: number; load: number } | undefined;
  for (let index = 0; index < Math.min(size, nodes.length + 1); index++) {
    const claims = [...(nodes[index] ?? [])];
    const fits = [...wanted].every(([deviceClass, count]) => {
      const used = sum(claims.map(({ devices }) => devices.get(deviceClass) ?? 0));
      return used + count <= (capacity.get(deviceClass) ?? 0);
    });
    const load = sum(claims.flatMap(({ devices }) => [...devices.values()]));
    if (fits && (!best || load < best.load)) best = { index, load };
  }
  return best?.index;
}
