/** What must hold of the pods and the traffic after every step. */
import { raceLag } from './devices.js';
import { floorOf, releaseOf } from './truth.js';
import { demand } from './violation.js';

/** The Gateway takes a second to accept a route that has been written. */
const gatewayLag = 1;
/** A service reads its endpoints every 10 s. */
export const routeLag = 10 + gatewayLag;

export class Safety {
  /** The releases that a Job has passed. */
  passed = new Set();
  #world;
  #reached;
  #before = { serving: [], all: [] };
  /** When each replica was last seen to serve, and when a step of ours last took its traffic. */
  #servedAt = new Map();
  #withdrawnAt = new Map();
  /** When each replica was last stopped by a step that waits for no route. */
  #cutOffAt = new Map();
  /** The replicas that a pod failure has silenced. Requests to them fail, but not by our doing. */
  #casualties = new Set();

  constructor(world, reached) {
    this.#world = world;
    this.#reached = reached;
  }

  /** Whether the replica has lost a pod so lately that the function can't have acted on it. */
  hasUnseenFailure(name) {
    const failure = this.#world.podFailures.get(name);
    return failure !== undefined && this.#world.isRecent(failure.time, failure.lag + gatewayLag);
  }

  check(truth) {
    const { now } = this.#world;
    for (const { name } of this.#before.serving) this.#servedAt.set(name, now);
    for (const { name } of this.#before.all)
      if (!truth.replicas.get(name)?.answers && this.hasUnseenFailure(name)) this.#casualties.add(name);
    for (const { name } of truth.serving) if (!this.hasUnseenFailure(name)) this.#casualties.delete(name);

    this.#checkBudget(truth);
    this.#checkRouting(truth);
    this.#checkVerification(truth);
    this.#before = truth;
  }

  /** The settings in force, and any that a decision which is still on its way may have been made under. */
  #recentSettings() {
    const world = this.#world;
    return world.editions
      .filter(({ until }) => world.isRecent(until, routeLag))
      .map(({ settings }) => settings);
  }

  #overdueDrains({ cluster }) {
    const world = this.#world;
    return world.clusters
      .get(cluster)
      .drains.filter(({ drain, taintedAt }) => world.now >= taintedAt + drain.gracePeriodSeconds)
      .filter(({ until }) => world.isRecent(until, routeLag + raceLag))
      .map(({ drain }) => drain);
  }

  #checkBudget(truth) {
    const lost = this.#before.serving.filter(({ name }) => !truth.replicas.get(name)?.serves);
    const ours = lost.filter(({ name }) => !this.hasUnseenFailure(name));
    if (ours.length === 0) return;

    const believed = new Set(truth.serving.map(({ name }) => name));
    for (const [name, { time }] of this.#world.podFailures)
      if (this.hasUnseenFailure(name) && this.#servedAt.get(name) >= time) believed.add(name);
    const budgeted = Math.min(...this.#recentSettings().map(floorOf));
    const evicted = ours.filter((replica) => this.#overdueDrains(replica).length > 0);
    for (const replica of ours) {
      this.#withdrawnAt.set(replica.name, this.#world.now);
      const drains = this.#overdueDrains(replica);
      const floor = Math.min(budgeted, ...drains.map(({ force }) => (force ? 0 : 1)));
      const left = believed.size + (drains.length > 0 ? 0 : evicted.length);
      if (drains.length > 0 && left < this.#world.settings.replicas) this.#reached.add('an eviction');
      demand(
        left >= floor,
        left === 0 ? 'last replica' : 'budget',
        () => `${replica.name} was taken out of service, leaving ${left} where ${floor} must serve`,
      );
    }
  }

  /** Scale to zero and a forced drain wait for no route. */
  #mayCutOff(replica) {
    return (
      this.#recentSettings().some(({ replicas }) => replicas === 0) ||
      this.#overdueDrains(replica).some(({ force }) => force)
    );
  }

  /** A route that was written just before a replica was cut off may be accepted just after. */
  #wasCutOff(name) {
    return this.#world.isRecent(this.#cutOffAt.get(name) ?? -Infinity, routeLag);
  }

  #checkRouting(truth) {
    const { now, settings } = this.#world;
    for (const replica of this.#before.all) {
      const { name, answers, serves } = replica;
      const after = truth.replicas.get(name);
      const isCutOff = serves && !after?.serves && truth.routed.has(name);
      const isStopped = answers && !after?.answers;
      if (!isCutOff && !isStopped) continue;
      if (this.#mayCutOff(replica)) this.#cutOffAt.set(name, now);
      if (this.#casualties.has(name) || this.hasUnseenFailure(name) || this.#mayCutOff(replica)) continue;
      demand(!truth.routed.has(name), 'routing', () => `${name} was taken down while requests went to it`);
      const drained = now - (this.#withdrawnAt.get(name) ?? -Infinity);
      demand(
        drained >= settings.strategy.drainSeconds,
        'drain',
        () => `${name} was stopped ${drained} s after its last request`,
      );
    }
    for (const name of truth.routed) {
      const isNew = !this.#before.routed?.has(name);
      if (!isNew || truth.replicas.get(name)?.answers || this.#casualties.has(name)) continue;
      demand(
        this.hasUnseenFailure(name) || this.#wasCutOff(name),
        'routing',
        () => `requests began to go to ${name}, which is down`,
      );
    }
  }

  #checkVerification({ jobs, replicas, serving }) {
    const { sim, settings } = this.#world;
    if (!settings.strategy.verification) return;
    for (const { target, outcome, cluster, labels, uid } of jobs) {
      if (outcome === undefined && replicas.get(target)?.copies.some(({ image }) => image === 'engine:wrong'))
        sim.cluster(cluster).breakPods({ labels });
      const wasRunning = this.#before.jobs.some((job) => job.uid === uid && job.outcome === undefined);
      if (outcome === 'Succeeded' && wasRunning)
        for (const pod of replicas.get(target)?.copies ?? []) this.passed.add(releaseOf(pod));
    }
    for (const { name, ready } of serving)
      for (const release of ready.map(releaseOf))
        demand(this.passed.has(release), 'verification', () => `${name} takes requests with ${release}`);
  }
}
