import type { Engine, EngineStrategy } from '../api/model-replica.ts';
import type { KubeObject } from '../kube/object.ts';
import { mountOf } from '../scheduling/cache.ts';
import { occupancyOf } from '../scheduling/claims.ts';
import type { Cluster } from '../scheduling/cluster.ts';
import { canHoldCache } from '../scheduling/filters.ts';
import type { Options } from '../scheduling/pools.ts';
import { isRejection } from '../scheduling/rejection.ts';
import { forCopies } from '../scheduling/site.ts';
import { sameJson } from '../util/digest.ts';
import { withoutUndefined } from '../util/fields.ts';
import type { Health } from './health.ts';
import type { Pass } from './pass.ts';
import { type PortableSpec, type Replica, replicaResource, specOf } from './replica.ts';
import { isUnreachable } from './roster.ts';
import { missingCache } from './version.ts';
import { weightsOf } from './weights.ts';

/** A replica's next spec, and the devices that it needs beyond those that it has. */
export interface Edit {
  desired: KubeObject;
  extra: Options;
}

/** The edits that would put a replica on the lead version where it is. One that can't work is absent. */
export interface InPlace {
  /** Its cluster is still downloading the weights, so none of them can start. */
  awaitsWeights?: boolean;
  /** Only numbers of copies differ. */
  rescale?: Edit;
  /** A new copy starts before an old one stops. */
  surge?: Edit;
  /** Copies take turns, and one serves throughout. */
  roll?: Edit;
  /** Every copy at once. */
  restart?: Edit;
}

interface EngineChange {
  engine: Engine;
  kind: 'standalone' | 'leaderWorkerSet' | 'grove';
  /** How many of the copies that it is to have are down. */
  down: number;
  /** The strategy of its last change, if that is unfinished. */
  underWay: EngineStrategy | undefined;
  /** The change stops copies that serve. */
  disrupts: boolean;
}

type Method = (change: EngineChange) => EngineStrategy | undefined;

/** Grove can't surge, and LeaderWorkerSet v0.8.0 gives up its surge group before the update is done. */
const surge: Method = ({ engine, kind, down }) =>
  kind === 'standalone' ? { maxSurge: 1, maxUnavailable: Math.min(down, engine.copies - 1) } : undefined;

/**
 * A Deployment replaces the copies that are down first. Gangs go in order, so one that is down must not use up
 * the allowance, unless an unfinished change took it down, which puts it first in line. Grove takes no allowance.
 */
const roll: Method = ({ engine, kind, down, underWay }) => {
  const downGoFirst = kind === 'standalone' || (kind === 'leaderWorkerSet' && underWay !== undefined);
  const maxUnavailable = downGoFirst ? Math.max(1, down) : down + 1;
  return maxUnavailable < engine.copies ? { maxSurge: 0, maxUnavailable } : undefined;
};

const restart: Method = ({ engine }) => ({ maxSurge: 0, maxUnavailable: engine.copies });

function changeOf(
  engine: Engine,
  before: PortableSpec | undefined,
  health: Health,
  { spec }: Cluster,
): EngineChange {
  const { name, copies, members, phase } = engine;
  const old = before?.engines.find((candidate) => candidate.name === name);
  const had = old?.copies ?? copies;
  const ready = health.readyCopies.get(name) ?? had;
  const gang = spec.stack === 'Dynamo' ? 'grove' : 'leaderWorkerSet';
  const kind = members.length === 1 ? 'standalone' : gang;
  // A Deployment shrinks by the copies that are down. Gangs shrink from the top, whatever is there.
  const down = Math.max(0, (kind === 'standalone' ? copies : Math.max(copies, had)) - ready);
  const underWay = health.finished ? undefined : old?.strategy;
  const disrupts =
    old?.phase !== phase ||
    !sameJson(old?.members, members) ||
    (copies !== had && (underWay !== undefined || (ready > 0 && down >= copies)));
  return { engine, kind, down, underWay, disrupts };
}

export function inPlaceEdits(pass: Pass, replica: Replica): InPlace {
  const { lead, own } = pass;
  const { refit, observed, health } = replica;
  const cluster = own.clusters.get(replica.cluster);
  // An edit that can't reach its cluster would act whenever that returns, outside any budget.
  if (!cluster || !observed || !refit || isRejection(refit) || isUnreachable(replica)) return {};

  const wanted = refit.map(({ engine }) => engine);
  const plain = replicaResource(pass, replica, lead, wanted);
  // The cluster has no volume for the lead's weights.
  if (weightsOf(plain) !== lead.weights) return {};
  const [before, after] = [specOf(observed), specOf(plain)];
  const remounts = !sameJson(before?.modelCacheRef, after?.modelCacheRef);
  const needsWeights = remounts && after?.modelCacheRef !== undefined;
  if (needsWeights && (missingCache(lead) !== undefined || canHoldCache(cluster, lead.constraints)))
    return {};

  const changes = wanted
    .map((engine) => changeOf(engine, before, health, cluster))
    .map((change) => ({ ...change, disrupts: change.disrupts || remounts }));
  const held = new Map(occupancyOf(observed)?.map(({ name, copies }) => [name, copies]));

  const edit = (method: Method): Edit | undefined => {
    const strategies = changes.map((change) => (change.disrupts ? method(change) : change.underWay));
    if (changes.some(({ disrupts }, position) => disrupts && !strategies[position])) return undefined;
    const engines = wanted.map((engine, position) =>
      withoutUndefined({ ...engine, strategy: strategies[position] }),
    );
    const extra = forCopies(refit, ({ engine }) => {
      const surging = strategies[wanted.indexOf(engine)]?.maxSurge ?? 0;
      return engine.copies + surging - (held.get(engine.name) ?? engine.copies);
    });
    return { desired: replicaResource(pass, replica, lead, engines), extra };
  };

  if (!changes.some(({ disrupts }) => disrupts)) return { rescale: edit(roll) };
  // The two halves of a pair must agree on how they hand over a request.
  if ([before, after].some((spec) => spec?.serving?.mode === 'PrefillDecode')) return {};
  return {
    awaitsWeights: needsWeights && !mountOf(lead.cache, cluster.name, lead.weights)?.staged,
    surge: edit(surge),
    roll: edit(roll),
    restart: edit(restart),
  };
}
