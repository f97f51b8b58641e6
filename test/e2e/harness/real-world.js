import { setTimeout as sleep } from 'node:timers/promises';
import { matchesLabels } from '../../../function/kube/object.ts';
import { imageOf, isReadyPod } from './kubelet.js';
import { workload } from './servers.js';
import { settle } from './time.js';

/**
 * The preview's `World`, on the real stack, so that one scenario file judges both. Silence on a slow machine
 * proves nothing, so the nth settling also waits for `checkSettled(snapshot, n)` to pass.
 */
export function realWorld(fleet, checkSettled) {
  const snapshot = () => ({ now: Date.now(), composites: fleet.composites() });
  const breakages = [];
  let settlings = 0;

  function isOn(cluster, pod) {
    const { name } = fleet.scope.inward(pod).metadata;
    const replicas = fleet.all('ModelReplica').filter(({ spec }) => spec.clusterName === cluster);
    return replicas.some(({ metadata }) => name.startsWith(metadata.name));
  }

  return {
    snapshot: async () => snapshot(),
    watch(listener) {
      const report = () => listener(snapshot());
      fleet.listeners.add(report);
      return () => fleet.listeners.delete(report);
    },
    list: async (kind) => fleet.all(kind),
    apply: (object) => fleet.apply(object),
    patch: (target, patch) => fleet.patch(target, patch),
    delete: (target) => fleet.delete(target),
    async breakPods(cluster, { labels, image, namespace, count }) {
      const matches = (pod) =>
        isOn(cluster, pod) &&
        (!image || imageOf(pod) === image) &&
        (!namespace || pod.metadata.namespace === fleet.scope.name(namespace)) &&
        matchesLabels(pod.metadata.labels, labels ?? {});
      const pods = fleet.kubelet
        .all('Pod')
        .filter(matches)
        .sort((a, b) => isReadyPod(b) - isReadyPod(a));
      const chosen = new Set(pods.slice(0, count).map(({ metadata }) => metadata.uid));
      const futurePodsToo = image && !labels && !namespace && !count;
      const heal = fleet.kubelet.keep(
        'unready',
        futurePodsToo ? matches : (pod) => chosen.has(pod.metadata.uid),
      );
      breakages.push({ cluster, heal });
    },
    async healPods(cluster) {
      for (const breakage of breakages) if (breakage.cluster === cluster) breakage.heal();
    },
    setNodeUp: (cluster, node, isUp) => fleet.setNodeUp(cluster, node, isUp),
    async setReachable(cluster, reachable) {
      await fleet.sites.get(cluster).setReachable(reachable);
      await fleet.pollProvider();
    },
    async rejectUpdates(cluster, rejection) {
      const site = fleet.sites.get(cluster);
      if (!rejection) {
        await site.acceptUpdates();
        return fleet.pollProvider();
      }
      const { kind, message } = rejection;
      const [{ metadata }] = await workload.list({
        kind,
        namespace: fleet.scope.name(fleet.all('ModelReplica')[0].metadata.namespace),
      });
      await site.rejectUpdates({ kind, metadata }, message);
    },
    wait: (seconds) => sleep(seconds * 1000),
    async settle() {
      await settle(fleet, () => checkSettled(snapshot(), settlings));
      settlings += 1;
    },
  };
}
