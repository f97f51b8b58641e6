/** The deployment's ModelCache: what its user does to it, and what its volumes really hold. */
import { apiVersion, namespace } from '../support/manifests.js';

const downloadImage = 'python:3.11-slim';

export class Cache {
  static resourceName = 'weights';
  exists = false;
  wasDeleted = false;
  /** Set from when it is deleted until a download has succeeded again. No new pod can start in that time. */
  lostAt;
  /** The clusters on which downloads fail. */
  failing = new Set();
  #world;
  #revisions = 1;
  #retries = 0;
  /** The revision that each volume was filled with, and the download pods that have been counted. */
  #contents = new Map();
  #downloads = new Set();

  constructor(world) {
    this.#world = world;
    this.create();
  }

  get revision() {
    return `v${this.#revisions}`;
  }

  create() {
    this.exists = true;
    const annotations = this.#retries > 0 ? { 'modelplane.ai/retry': `${this.#retries}` } : undefined;
    this.#world.sim.apply({
      apiVersion,
      kind: 'ModelCache',
      metadata: { name: Cache.resourceName, namespace, annotations },
      spec: {
        source: 'HuggingFace',
        huggingFace: { repo: 'example/model', revision: this.revision, sizeGiB: 10 },
      },
    });
    this.#world.record({ tenant: 'chat' }, `the cache wants weights ${this.revision}`);
  }

  changeWeights() {
    this.#revisions += 1;
    this.create();
  }

  delete() {
    this.exists = false;
    this.wasDeleted = true;
    this.lostAt ??= this.#world.now;
    this.#world.sim.delete({ kind: 'ModelCache', name: Cache.resourceName, namespace });
    this.#world.record({ tenant: 'chat', isFault: true }, 'the cache is deleted');
  }

  failOn(clusters) {
    for (const name of clusters) this.failing.add(name);
    this.breakDownloads();
    this.#world.note(`downloads fail on ${clusters.join(', ')}`);
  }

  breakDownloads() {
    for (const name of this.failing) this.#world.sim.cluster(name).breakPods({ image: downloadImage });
  }

  repair() {
    this.failing.clear();
    this.#world.healPods();
    this.#retries += 1;
    this.create();
  }

  noteDownload(cluster, pod, revision) {
    if (pod.outcome !== 'Succeeded' || this.#downloads.has(pod.uid)) return;
    this.#downloads.add(pod.uid);
    this.#contents.set(`${cluster}/${claimOf(pod)}`, revision);
    if (this.exists) this.lostAt = undefined;
  }

  /** The revision on the volume that the pod mounts. */
  weightsOf(cluster, pod) {
    return this.#contents.get(`${cluster}/${claimOf(pod)}`);
  }

  /** Whether the pod names a claim that has been deleted. */
  isGoneFor(pod) {
    const claims = this.#world.sim.cluster(pod.cluster).objects('PersistentVolumeClaim');
    const name = claimOf(pod);
    return (
      name !== undefined &&
      !claims.some(({ metadata }) => metadata.name === name && !metadata.deletionTimestamp)
    );
  }
}

function claimOf({ spec }) {
  return spec.volumes?.find((volume) => volume.persistentVolumeClaim)?.persistentVolumeClaim.claimName;
}
