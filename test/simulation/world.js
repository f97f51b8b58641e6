/** A simulated fleet, with a record of what its user has asked for and of what has gone wrong in it. */
import { stateKey } from '../../function/rollout/state/stored.ts';
import { createSimulator } from '../../function/simulator/simulator.ts';
import { cluster, deployment, engine, gpuClass, namespace, service } from '../support/manifests.js';
import { chat, refOf } from '../support/world.js';

export const loadSeconds = 8;
export const nodeGpus = 8;
/** How long the provider, or a settled deployment, may take to notice a change that sends no event. */
export const pollSeconds = 60;

/** Each shape's engines. */
export const shapes = {
  standalone: [{}],
  gang: [{ workers: 1 }],
  twoEngines: [{ name: 'first' }, { name: 'second' }],
  pair: [
    { name: 'prefill', phase: 'Prefill' },
    { name: 'decode', phase: 'Decode' },
  ],
};

export function podsPerReplica({ shape, copies }) {
  return copies * shapes[shape].reduce((pods, { workers = 0 }) => pods + 1 + workers, 0);
}

/** The pods of a `bad` image never start. Those of a `wrong` one start, and fail verification. */
export const images = ['engine:a', 'engine:b', 'engine:c', 'engine:bad', 'engine:wrong'];

export const verification = { template: { spec: { containers: [{ name: 'check', image: 'check:v1' }] } } };

function deploymentOf({ name, replicas, image, shape, gpus, copies, typo, paused, strategy, annotations }) {
  // The checks read a pod's shape from the pod.
  const container = { env: [{ name: 'SHAPE', value: `${shape}/${gpus}` }] };
  const cel = typo === 'deviceSelector' ? 'device.capacity[' : undefined;
  const manifest = deployment({
    name,
    replicas,
    engines: shapes[shape].map((fields) => engine({ ...fields, image, gpus, copies, container, cel })),
    template: {
      serving: shape === 'pair' ? { mode: 'PrefillDecode' } : undefined,
      clusterSelector: typo === 'clusterSelector' ? { matchLabels: { region: 'nowhere' } } : undefined,
    },
    spec: { strategy, paused },
  });
  return { ...manifest, metadata: { ...manifest.metadata, annotations } };
}

export class World {
  /** What happened, for a person to read. */
  log = [];
  /** Every version of the deployment's settings, with when it was replaced. */
  editions = [];
  /** By name: each cluster's settings, its drains, and whether and when it was dark. */
  clusters = new Map();
  /** Spans of time in which the control plane could not see, or could not act. */
  blindSpans = [];
  /** When each replica last lost a pod to a fault, and how long that takes to show. */
  podFailures = new Map();
  isGatewayPaused = false;
  hasRival = false;
  #start;

  /** `watcher.run` stands in for the function, and `watcher.look` is called after every step. */
  constructor({ clusters, settings }, watcher) {
    this.sim = createSimulator({
      podStartSeconds: loadSeconds,
      prefetch: true,
      run: (request, now) => watcher.run(request, now),
      onChange: () => watcher.look(),
    });
    this.#start = this.sim.now;
    this.sim.apply(gpuClass({ count: nodeGpus }));
    for (const { name, ...fields } of clusters) {
      this.clusters.set(name, { ...fields, drains: [], darkSpans: [], isDark: false });
      this.#applyCluster(name);
      this.sim.cluster(name).breakPods({ image: 'engine:bad' });
      this.note(`cluster ${name} ${JSON.stringify(fields)}`);
    }
    this.edit(settings);
    this.sim.apply(service());
  }

  /** In seconds. */
  get now() {
    return (this.sim.now - this.#start) / 1000;
  }

  get settings() {
    return this.editions.at(-1).settings;
  }

  get deployment() {
    return this.sim.get(chat);
  }

  note(text) {
    this.log.push(`${String(this.now).padStart(4)} s  ${text}`);
  }

  /** By when something that happened at `time`, and takes `lag` seconds to act, must have acted. */
  endOfLag(time, lag) {
    let end = time + lag;
    for (const { from, to } of this.blindSpans.toSorted((a, b) => a.from - b.from))
      if (from <= end && to >= time) end = Math.max(end, to + lag);
    return end;
  }

  isRecent(time, lag) {
    return this.now <= this.endOfLag(time, lag);
  }

  edit(changes) {
    const last = this.editions.at(-1);
    if (last) last.until = this.now;
    this.editions.push({ settings: { ...last?.settings, ...changes }, until: Infinity });
    this.sim.apply(deploymentOf(this.settings));
    this.note(`apply ${JSON.stringify(changes)}`);
  }

  command(name) {
    const annotations = {
      ...this.settings.annotations,
      [`modelplane.ai/${name}`]: `${this.editions.length}`,
    };
    this.edit({ annotations });
  }

  setRival(replicas) {
    const { gpus } = this.settings;
    this.hasRival = true;
    this.sim.apply(
      deploymentOf({ name: 'rival', replicas, image: 'engine:a', shape: 'standalone', gpus, copies: 1 }),
    );
    this.note(`a rival wants ${replicas} pods of ${gpus} GPUs`);
  }

  drainOf(name) {
    return this.clusters.get(name).drains.find(({ until }) => until === Infinity);
  }

  /** Without `drain` it removes the taint. */
  setDrain(name, drain) {
    const current = this.drainOf(name);
    if (current) current.until = this.now;
    if (drain) this.clusters.get(name).drains.push({ drain, from: this.now, until: Infinity });
    this.#applyCluster(name);
    this.note(drain ? `taint ${name} ${JSON.stringify(drain)}` : `untaint ${name}`);
  }

  setDark(name, isDark) {
    const site = this.clusters.get(name);
    if (isDark && !site.isDark) site.darkSpans.push({ from: this.now, to: Infinity });
    if (!isDark && site.isDark) site.darkSpans.at(-1).to = this.now;
    site.isDark = isDark;
    this.sim.cluster(name).setReachable(!isDark);
    this.note(`${name} ${isDark ? 'goes dark' : 'returns'}`);
  }

  pauseGateway(isPaused) {
    this.isGatewayPaused = isPaused;
    this.sim.gateway.pause(isPaused);
    // It resumes with a route that may be as old as the service's TTL.
    if (!isPaused) this.blindSpans.push({ from: this.now - 10, to: this.now });
    this.note(`the Gateway ${isPaused ? 'stops' : 'resumes'}`);
  }

  failPod({ name, cluster }) {
    this.podFailures.set(name, { time: this.now, lag: this.clusters.get(cluster).isDark ? pollSeconds : 0 });
    this.sim.cluster(cluster).breakPods({ labels: { 'modelplane.ai/serving': name }, count: 1 });
    this.note(`a pod of ${name} fails`);
  }

  healPods() {
    for (const name of this.clusters.keys()) {
      this.sim.cluster(name).healPods();
      this.sim.cluster(name).breakPods({ image: 'engine:bad' });
    }
    this.note('failed pods restart');
  }

  staleReads(kind, seconds) {
    this.blindSpans.push({ from: this.now, to: this.now + seconds, kind });
    this.sim.staleReads(kind, seconds);
    this.note(`reads of ${kind} are stale for ${seconds} s`);
  }

  /** Cuts half of the responses of a kind short, after any of their writes. */
  interruptWrites(kind, seconds, random) {
    const end = this.now + seconds;
    // Crossplane's backoff may have grown to the length of the trouble.
    this.blindSpans.push({ from: this.now, to: end + seconds + 1 });
    this.sim.interruptWrites((composite, keys) =>
      composite.kind === kind && this.now < end && random.chance(0.5)
        ? keys.filter(() => random.chance(0.6))
        : keys,
    );
    this.note(`responses for a ${kind} are half applied for ${seconds} s`);
  }

  eraseState() {
    const state = this.sim.composed(chat).get(stateKey);
    if (state) this.sim.delete(refOf(state));
    this.note('the state is erased');
  }

  eraseStatus(kind, name) {
    if (this.sim.get({ kind, name, namespace })) this.sim.patch({ kind, name, namespace }, { status: null });
    this.note(`the status of ${kind} ${name} is erased`);
  }

  #applyCluster(name) {
    const { nodes, stack, backend } = this.clusters.get(name);
    const { drain } = this.drainOf(name) ?? {};
    const taints = drain && [{ key: 'maintenance', effect: 'NoExecute' }];
    this.sim.apply(cluster(name, { nodes, stack, routing: { backend }, taints, drain }));
  }
}
