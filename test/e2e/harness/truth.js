/** What the pods show, to hold status against. Each takes a story, or one moment of its recording. */
import { conditionOf } from '../../../function/kube/condition.ts';
import { imageOf, isReadyPod } from './kubelet.js';

export function enginePods(view) {
  return view
    .all('Pod')
    .filter((pod) => imageOf(pod).startsWith('engine:') && !pod.metadata.deletionTimestamp);
}

export function podsOf(view, image) {
  return enginePods(view).filter((pod) => imageOf(pod) === image);
}

export function podIds(view) {
  return enginePods(view)
    .map(({ metadata }) => metadata.uid)
    .sort();
}

/** The cluster of each replica. */
export function homes(view) {
  return view
    .all('ModelReplica')
    .map(({ spec }) => spec.clusterName)
    .sort();
}

export function readyImages(view) {
  return enginePods(view).filter(isReadyPod).map(imageOf).sort();
}

/** Ready as Flux and kstatus read it: True, with a status that describes the current generation. */
export function claimsReady(composite) {
  const current = composite.status?.observedGeneration === composite.metadata.generation;
  return current && conditionOf(composite, 'Ready')?.status === 'True';
}

/** The distinct values that `read` gives over a recording, in order of appearance. */
export function seenIn(moments, read) {
  return [...new Set(moments.flatMap((moment) => read(moment) ?? []))];
}
