/** Where requests would go, by the route that the Gateway last accepted, and whether pods would answer them. */
import { conditionOf } from '../../../function/kube/condition.ts';
import { imageOf, isReadyPod } from './kubelet.js';
import { enginePods } from './truth.js';

export function replicaOf(pod) {
  return pod.metadata.labels['modelplane.ai/serving'];
}

/** A ready pod for each copy that can answer. A gang's is its leader, and needs all its workers. */
export function answeringPods(view) {
  const ready = enginePods(view).filter(isReadyPod);
  const gangOf = ({ metadata }) => metadata.labels['leaderworkerset.sigs.k8s.io/group-key'];
  const isWhole = (pod) =>
    !gangOf(pod) ||
    ready.filter((other) => gangOf(other) === gangOf(pod) && imageOf(other) === imageOf(pod)).length ===
      Number(pod.metadata.annotations['leaderworkerset.sigs.k8s.io/size']);
  return ready.filter((pod) => replicaOf(pod) && isWhole(pod));
}

/** Each replica that the accepted route sends requests to, with its percentage and the images that answer. */
export function trafficAt(fleet, view) {
  const route = view.one('HTTPRoute');
  const [parent] = route.status.parents;
  const { status, observedGeneration } = conditionOf({ status: parent }, 'Accepted');
  if (status !== 'True') throw new Error('What a Gateway does with a refused route is its own affair');
  const { object: accepted } = fleet.changes.find(
    ({ object }) =>
      object.metadata.uid === route.metadata.uid && object.metadata.generation === observedGeneration,
  );
  const backends = (accepted.spec.rules[0].backendRefs ?? []).filter(({ weight }) => weight > 0);
  const total = backends.reduce((sum, { weight }) => sum + weight, 0);
  const pods = answeringPods(view);
  return backends.map(({ weight, filters }) => {
    const [, , replica] = filters[0].urlRewrite.path.replacePrefixMatch.split('/');
    const isLinked = view.all('ModelEndpoint').some(({ metadata }) => metadata.name === replica);
    const images = pods.filter((pod) => isLinked && replicaOf(pod) === replica).map(imageOf);
    return { replica, percentage: (100 * weight) / total, images: [...new Set(images)] };
  });
}

export function sharesByImage(traffic) {
  const shares = {};
  for (const { images, percentage } of traffic)
    for (const image of images) shares[image] = (shares[image] ?? 0) + percentage;
  return Object.fromEntries(Object.entries(shares).map(([image, share]) => [image, Math.round(share)]));
}

/** Returns a function that gives the worst of every moment since this call. */
export function recordTraffic(fleet) {
  const moments = fleet.startRecording();
  return () => {
    const history = moments().map((moment) => trafficAt(fleet, moment));
    const peakShare = {};
    for (const [image, share] of history.map(sharesByImage).flatMap(Object.entries))
      peakShare[image] = Math.max(share, peakShare[image] ?? 0);
    const isAnswered = ({ images }) => images.length > 0;
    const unanswered = history.flat().filter((backend) => !isAnswered(backend));
    return {
      /** Replicas with both traffic and a pod to answer it. */
      fewest: Math.min(...history.map((traffic) => traffic.filter(isAnswered).length)),
      /** Replicas with traffic and no such pod. */
      misrouted: [...new Set(unanswered.map(({ replica }) => replica))],
      peakShare,
    };
  };
}
