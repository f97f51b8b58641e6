/** A deployment behind a service, watched through its pods and its traffic rather than its status. */
import { stateKey } from '../../function/rollout/state/stored.ts';
import { cluster, deployment, namespace, service } from '../support/manifests.js';
import { chat, conditions, enginePods, settled } from '../support/world.js';

/** Its replicas have no picker, which makes a long story several times cheaper. */
export const plainCluster = (name, options) => cluster(name, { routing: { backend: 'Service' }, ...options });

export const drainTaint = [{ key: 'maintenance', effect: 'NoExecute' }];

/** Longer than the drain, so that the two can't be mistaken for each other. */
export const loadSeconds = 90;

export class Story {
  /** The fewest replicas that have had both a ready pod and traffic, since `forget`. */
  fewest = Infinity;
  /** The most replicas that have existed at once. */
  most = 0;
  /** Replicas that were sent requests with no pod to answer them. */
  misrouted = new Set();
  /** The largest share of the traffic that each image could get. */
  peakShare = {};
  #clusters;
  #options;
  #seenDataPlaneVersion;

  constructor(fleet, options, simulatorOptions) {
    this.#clusters = fleet
      .filter(({ kind }) => kind === 'InferenceCluster')
      .map(({ metadata }) => metadata.name);
    this.#options = options;
    const onChange = () => this.sim && this.#look();
    const manifests = [...fleet, this.#manifest(), service()];
    this.sim = settled(manifests, {
      podStartSeconds: loadSeconds,
      onChange,
      ...simulatorOptions,
    });
  }

  #manifest() {
    const { strategy, paused, annotations, ...options } = this.#options;
    const manifest = deployment({ ...options, spec: { strategy, paused } });
    return { ...manifest, metadata: { ...manifest.metadata, annotations } };
  }

  #readyPods() {
    return enginePods(this.sim, ...this.#clusters).filter(
      ({ ready, labels }) => ready && labels['modelplane.ai/serving']?.startsWith('chat-'),
    );
  }

  #look() {
    this.most = Math.max(this.most, this.replicas().length);
    // Most changes touch no pod and no route, and following every request again is costly.
    if (this.#seenDataPlaneVersion === this.sim.dataPlaneVersion) return;
    this.#seenDataPlaneVersion = this.sim.dataPlaneVersion;
    const shares = this.sim.traffic(chat);
    const answering = new Set(this.#readyPods().map(({ labels }) => labels['modelplane.ai/serving']));
    const routed = [...shares.keys()];
    this.fewest = Math.min(this.fewest, routed.filter((name) => answering.has(name)).length);
    for (const name of routed) if (!answering.has(name)) this.misrouted.add(name);
    for (const [image, share] of Object.entries(this.shares()))
      this.peakShare[image] = Math.max(share, this.peakShare[image] ?? 0);
  }

  forget() {
    Object.assign(this, { fewest: Infinity, most: 0, misrouted: new Set(), peakShare: {} });
    this.#seenDataPlaneVersion = undefined;
  }

  /** Percentages of the traffic, by the images of the pods that could answer it. */
  shares() {
    const pods = this.#readyPods();
    const totals = {};
    for (const [name, share] of this.sim.traffic(chat)) {
      const own = pods.filter(({ labels }) => labels['modelplane.ai/serving'] === name);
      for (const image of new Set(own.map((pod) => pod.image))) totals[image] = (totals[image] ?? 0) + share;
    }
    return Object.fromEntries(
      Object.entries(totals).map(([image, share]) => [image, Math.round(100 * share)]),
    );
  }

  /** How many copies are ready, by image. */
  images() {
    const counts = {};
    for (const { image } of this.#readyPods()) counts[image] = (counts[image] ?? 0) + 1;
    return counts;
  }

  replicas() {
    return this.sim.list('ModelReplica').filter(({ metadata }) => metadata.name.startsWith('chat-'));
  }

  homes() {
    return this.replicas()
      .map(({ spec }) => spec.clusterName)
      .sort();
  }

  get deployment() {
    return this.sim.get(chat);
  }

  get conditions() {
    return conditions(this.deployment);
  }

  /** Applies the deployment with these options changed. `strategy` and `annotations` are merged. */
  edit({ strategy, annotations, ...options }) {
    const before = this.#options;
    this.#options = {
      ...before,
      ...options,
      strategy: { ...before.strategy, ...strategy },
      annotations: { ...before.annotations, ...annotations },
    };
    this.sim.apply(this.#manifest());
    return this;
  }

  command(name, value = '1') {
    return this.edit({ annotations: { [`modelplane.ai/${name}`]: value } });
  }

  breakImage(image) {
    for (const name of this.#clusters) this.sim.cluster(name).breakPods({ image });
  }

  onClusters(act) {
    for (const name of this.#clusters) act(this.sim.cluster(name));
  }

  eraseState() {
    this.sim.delete({
      kind: 'ConfigMap',
      namespace,
      name: this.sim.composed(chat).get(stateKey).metadata.name,
    });
  }

  wait(seconds) {
    this.sim.advance(seconds);
    return this;
  }

  /** Returns how many seconds it took. */
  until(holds, limit = 3600) {
    for (let seconds = 1; seconds <= limit; seconds += 1) {
      this.sim.advance(1);
      if (holds(this)) return seconds;
    }
    throw new Error(`Still waiting after ${limit} s: ${JSON.stringify(this.deployment.status, null, 1)}`);
  }

  untilReason(type, reason, limit) {
    return this.until(({ conditions }) => conditions[type]?.endsWith(`/${reason}`), limit);
  }

  finish() {
    this.untilReason('Progressing', 'Complete');
    // A service takes a few seconds to notice the last endpoint.
    return this.wait(25);
  }
}
