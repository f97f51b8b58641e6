import { groupBy, sortBy } from '../util/collections.ts';

export interface Removable {
  cluster: string;
  index: number;
}

/** The `count` replicas to remove: the least valuable, then from the most crowded cluster, then the highest index. */
export function chooseToRemove<T extends Removable>(
  replicas: readonly T[],
  count: number,
  valueOf: (replica: T) => number,
): T[] {
  if (count <= 0) return [];
  const left = sortBy(
    [...groupBy(replicas, ({ cluster }) => cluster).values()].flatMap((group) => {
      // A cluster's replicas share this counter, so removing one makes the cluster less crowded for all of them.
      const crowd = { size: group.length };
      return group.map((replica) => ({ replica, value: valueOf(replica), crowd }));
    }),
    ({ replica, value }) => [-value, replica.cluster, replica.index],
  ).reverse();
  const removed: T[] = [];
  for (let [next] = left; next && removed.length < count; [next] = left) {
    for (const other of left) {
      if (other.value !== next.value) break;
      if (other.crowd.size > next.crowd.size) next = other;
    }
    left.splice(left.indexOf(next), 1);
    next.crowd.size -= 1;
    removed.push(next.replica);
  }
  return removed;
}
