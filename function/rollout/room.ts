import { allAnswered } from '../composition/handler.ts';
import type { Cluster } from '../scheduling/cluster.ts';
import { type Candidate, shortlist, spread } from '../scheduling/fill.ts';
import { whyNotArrive } from '../scheduling/filters.ts';
import { type Option, optionsFor } from '../scheduling/pools.ts';
import { isRejection, type Rejection } from '../scheduling/rejection.ts';
import { Site } from '../scheduling/site.ts';
import { groupBy, sum } from '../util/collections.ts';
import { readNeighbours, readSelectedClusters } from './fleet.ts';
import { unborn } from './health.ts';
import type { Pass } from './pass.ts';
import { createSlots, type Replica, replicaResource, type Slot } from './replica.ts';
import { bytesPerReplica, replicasBudget, responseFull } from './response-budget.ts';
import { missingCache, type Version } from './version.ts';

/** Thrown while Crossplane has yet to fetch something. The pass ends, and nothing that it decided counts. */
export class Unanswered extends Error {}

export interface Demand {
  version: Version;
  count: number;
}

interface Offer {
  candidates: Candidate[];
  rejections: Map<string, Rejection>;
}

interface Reading {
  offers: ReadonlyMap<Version, Offer>;
  sites: ReadonlyMap<string, Site>;
  nextSlot: (cluster: string) => Slot;
}

const unreachable: Rejection = { category: 'cluster', cause: 'replicas that cannot be reached' };

/** The fleet's free devices, and the response's free bytes, during one pass. The fleet is read only when the first question is asked. */
export class Room {
  readonly #pass: Pass;
  readonly #replicas: readonly Replica[];
  readonly #demands: readonly Demand[];
  readonly #counts: Map<string, number>;
  readonly #released: Replica[] = [];
  #reading: Reading | undefined;
  #addedBytes = 0;
  #reservedBytes = 0;

  constructor(pass: Pass, replicas: readonly Replica[], demands: readonly Demand[]) {
    this.#pass = pass;
    this.#replicas = replicas;
    this.#demands = demands.filter(({ count }) => count > 0);
    const staying = replicas.filter(({ eviction }) => !eviction);
    this.#counts = new Map(
      [...groupBy(staying, ({ cluster }) => cluster)].map(([name, group]) => [name, group.length]),
    );
  }

  site(cluster: string): Site | undefined {
    return this.#read().sites.get(cluster);
  }

  /** Places up to `count` new replicas. */
  add(version: Version, count: number): Replica[] {
    const added: Replica[] = [];
    if (count <= 0) return added;
    const { candidates, rejections } = this.#offer(version);
    const bytes = bytesPerReplica(version.template);
    const freeBytes = this.#freeBytes([]);
    const refusals = spread(candidates, count, this.#counts, ({ cluster, options }) => {
      const site = this.site(cluster.name);
      const chosen = site?.fitNow(options) ?? unreachable;
      if (isRejection(chosen)) return chosen;
      if (bytes > freeBytes - this.#addedBytes) return responseFull;
      site?.take(chosen);
      this.#addedBytes += bytes;
      added.push(this.#newReplica(version, cluster.name, chosen));
      return undefined;
    });
    for (const { cluster } of added) this.#counts.set(cluster, (this.#counts.get(cluster) ?? 0) + 1);
    for (const [cluster, refusal] of refusals) rejections.set(cluster, refusal);
    return added;
  }

  /** Whether a replica will fit once those on their way out have gone, and `leaving` with them. */
  willFit(version: Version, leaving: readonly Replica[] = []): boolean {
    return this.#findLater(version, leaving) !== undefined;
  }

  /** Sets aside devices that are yet to be freed, for one replica. False if there are none. */
  reserve(version: Version): boolean {
    const found = this.#findLater(version, []);
    if (!found) return false;
    found.site.reserve(found.chosen);
    this.#reservedBytes += bytesPerReplica(version.template);
    return true;
  }

  /** Notes that a replica is going to be deleted. */
  release(replica: Replica): void {
    this.#released.push(replica);
    this.#reading?.sites.get(replica.cluster)?.release(this.#idOf(replica));
  }

  /** Why each cluster that was tried took no replica. */
  rejections(version: Version): ReadonlyMap<string, Rejection> {
    return this.#offer(version).rejections;
  }

  #idOf({ name }: Replica): string {
    return `${this.#pass.owner.namespace}/${name}`;
  }

  /** What the pass's first replicas leave of the response, once those in `gone` are out of it. */
  #freeBytes(gone: readonly Replica[]): number {
    const { lead, target, stable = lead } = this.#pass;
    const ofLead = bytesPerReplica(lead.template);
    const ofOthers = Math.max(bytesPerReplica(target.template), bytesPerReplica(stable.template));
    const names = new Set(gone.map(({ name }) => name));
    const staying = this.#replicas.filter(({ name }) => !names.has(name));
    return replicasBudget - sum(staying.map(({ current }) => (current ? ofLead : ofOthers)));
  }

  #findLater(version: Version, leaving: readonly Replica[]): { site: Site; chosen: Option[] } | undefined {
    const { candidates, rejections } = this.#offer(version);
    const ids = leaving.map((replica) => this.#idOf(replica));
    const needed = this.#addedBytes + this.#reservedBytes + bytesPerReplica(version.template);
    if (needed > this.#freeBytes([...this.#released, ...leaving])) return undefined;
    for (const { cluster, options } of candidates) {
      const site = this.site(cluster.name);
      const chosen = site?.fitLater(options, ids) ?? unreachable;
      if (site && !isRejection(chosen)) return { site, chosen };
      if (isRejection(chosen)) rejections.set(cluster.name, chosen);
    }
    return undefined;
  }

  #newReplica(version: Version, cluster: string, chosen: readonly Option[]): Replica {
    const slot = this.#read().nextSlot(cluster);
    const engines = chosen.map(({ engine }) => engine);
    const desired = replicaResource(this.#pass, slot, version, engines);
    return { ...slot, desired, health: unborn, current: version === this.#pass.lead };
  }

  #offer(version: Version): Offer {
    return this.#read().offers.get(version) ?? { candidates: [], rejections: new Map() };
  }

  /** The shortlist goes by published usage, which says nothing of the room that our own replicas could make. */
  #offerOf({ version, count }: Demand, selected: readonly Cluster[], own: readonly Cluster[]): Offer {
    const { constraints, template } = version;
    const { engines } = template.spec;
    const { candidates, rejections } = shortlist(selected, { constraints, engines, count }, this.#counts);
    for (const cluster of own) {
      if (!rejections.has(cluster.name)) continue;
      const options = whyNotArrive(cluster, constraints) ?? optionsFor(engines, cluster.pools);
      if (!isRejection(options)) candidates.push({ cluster, options });
    }
    const dark = new Set(
      this.#replicas.filter(({ eviction }) => eviction?.cause === 'failover').map(({ cluster }) => cluster),
    );
    for (const { cluster } of candidates)
      if (dark.has(cluster.name)) rejections.set(cluster.name, unreachable);
    return { candidates: candidates.filter(({ cluster }) => !dark.has(cluster.name)), rejections };
  }

  #read(): Reading {
    if (this.#reading) return this.#reading;
    const { call, owner, own } = this.#pass;
    const replicas = this.#replicas;
    const demands = this.#demands.filter(({ version }) => missingCache(version) === undefined);
    const selections = demands.map(({ version }) => readSelectedClusters(call.lookups, version.constraints));
    if (!allAnswered(selections)) throw new Unanswered();

    const changing = new Set(replicas.filter(({ current }) => !current).map(({ cluster }) => cluster));
    const homes = [...changing].flatMap((name) => own.clusters.get(name) ?? []);
    const offers = new Map(
      demands.map((demand, position) => [
        demand.version,
        this.#offerOf(demand, selections[position] ?? [], homes),
      ]),
    );
    const offered = [...offers.values()].flatMap(({ candidates }) =>
      candidates.map(({ cluster }) => cluster),
    );
    const clusters = new Map([...homes, ...offered].map((cluster) => [cluster.name, cluster]));
    const neighbours = readNeighbours(call.lookups, [...clusters.keys()], replicas, owner.namespace);
    if (!neighbours) throw new Unanswered();

    const sites = new Map(
      [...clusters].map(([name, cluster]) => [name, new Site(cluster, neighbours.get(name) ?? [])]),
    );
    for (const replica of this.#released) sites.get(replica.cluster)?.release(this.#idOf(replica));
    const sameNamespace = [...neighbours.values()]
      .flat()
      .filter(({ metadata }) => metadata.namespace === owner.namespace);
    const nextSlot = createSlots(
      owner,
      [...new Set(demands.flatMap(({ version }) => version.template.spec.engines.map(({ name }) => name)))],
      [...replicas.map(({ name }) => name), ...sameNamespace.flatMap(({ metadata }) => metadata.name ?? [])],
      new Set(replicas.map(({ cluster, index }) => `${cluster}/${index}`)),
    );
    this.#reading = { offers, sites, nextSlot };
    return this.#reading;
  }
}
