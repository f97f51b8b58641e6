/** Promise 2: our own actions never cost a model a replica. */
import { isCalm } from './healing.js';
import { routeLag } from './safety.js';
import { isSound, isWhole, namesItsPool, releaseOf } from './truth.js';
import { demand } from './violation.js';

export class Losses {
  #world;
  #reached;
  #before = [];
  /** How many editions and incidents there had been when the deployment was last whole on a calm fleet. */
  #lastWhole;

  constructor(world, reached) {
    this.#world = world;
    this.#reached = reached;
  }

  note(truth) {
    const world = this.#world;
    const own = truth.pods.filter(({ tenant }) => tenant === 'chat');
    if (world.cache) this.#checkCache(truth, own);
    this.#before = truth.serving;
    const lastFault = world.incidents.findLast(({ isFault }) => isFault)?.time ?? -Infinity;
    const hasOldPool = !own.every((pod) => namesItsPool(world, pod));
    const isSafe =
      isCalm(world) &&
      !hasOldPool &&
      world.cache?.lostAt === undefined &&
      !world.isRecent(lastFault, routeLag);
    if (isSafe && isWhole(own, world.settings) && truth.serving.length === world.settings.replicas)
      this.#lastWhole = { editions: world.editions.length, incidents: world.incidents.length };
  }

  /** With no fault and no new shape since it was last whole, it ends with every replica that it had and still wants. */
  checkEnding({ serving }) {
    const world = this.#world;
    if (!this.#lastWhole || !isSound(world, world.settings)) return;
    const since = world.editions.slice(this.#lastWhole.editions - 1).map(({ settings }) => settings);
    const sizes = new Set(since.map((each) => `${releaseOf({ ...each, image: '' })} ${each.copies}`));
    if (sizes.size > 1 || world.incidents.slice(this.#lastWhole.incidents).some(({ isFault }) => isFault))
      return;
    const kept = Math.min(...since.map(({ replicas }) => replicas));
    demand(
      serving.length >= kept,
      'loss',
      () => `${kept} served, nothing has failed since, and ${serving.length} serve now`,
    );
  }

  /** No pod starts on an empty volume, and nothing is taken out of service for pods that have no weights to mount. */
  #checkCache({ replicas, serving }, own) {
    const world = this.#world;
    const empty = own.find(({ node, weights }) => node && !weights);
    demand(!empty, 'cache', () => `${empty.name} started on a volume that was never filled`);

    const { lostAt } = world.cache;
    if (lostAt === undefined || world.isRecent(lostAt, routeLag)) return;
    this.#reached.add('a lost cache');
    const recent = world.editions.filter(({ until }) => world.isRecent(until, routeLag));
    const wanted = Math.min(...recent.map(({ settings }) => settings.replicas));
    const isDrained = (cluster) =>
      world.clusters.get(cluster).drains.some(({ until }) => world.isRecent(until, 30));
    const stopped = this.#before.find(
      ({ name, cluster }) =>
        !replicas.get(name)?.serves && !world.podFailures.has(name) && !isDrained(cluster),
    );
    const hasFailed = [...world.podFailures.values()].some(({ time, lag }) =>
      world.isRecent(time, lag + routeLag),
    );
    demand(
      !stopped || hasFailed || serving.length >= wanted,
      'cache',
      () => `${stopped.name} was taken out of service while no new pod could mount the weights`,
    );
  }
}
