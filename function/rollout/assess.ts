import type { Engine } from '../api/model-replica.ts';
import type { KubeObject } from '../kube/object.ts';
import { footprintOf } from '../scheduling/claims.ts';
import type { Cluster } from '../scheduling/cluster.ts';
import { drainingTaint, healthRefusal, whyNotStay } from '../scheduling/filters.ts';
import { isRejection } from '../scheduling/rejection.ts';
import { onSamePools } from '../scheduling/retain.ts';
import { sameJson } from '../util/digest.ts';
import { at, stringAt, withoutUndefined } from '../util/fields.ts';
import type { Pass } from './pass.ts';
import {
  type Eviction,
  type Replica,
  replicaResource,
  revisionOn,
  specOf,
  withheld,
  withheldAs,
} from './replica.ts';
import { hasUnseenRestart } from './restarts.ts';
import { isUnreachable } from './roster.ts';
import { weightsOf } from './weights.ts';

function evictionOf(
  { spec, target, clocks }: Pass,
  replica: Replica,
  cluster: Cluster,
): Eviction | undefined {
  const ailment =
    isUnreachable(replica) || cluster.unready ? (healthRefusal(cluster)?.cause ?? 'no answer') : undefined;
  const hasFailed =
    ailment !== undefined && clocks.hasRun(`dark/${replica.name}`, spec.strategy.failoverAfterSeconds);
  const taint = drainingTaint(cluster, target.constraints);
  if (!taint) return hasFailed ? { cause: 'failover', detail: ailment } : undefined;
  const { gracePeriodSeconds, force } = cluster.spec.drain;
  const overdue = clocks.hasRun(`grace/${cluster.name}`, gracePeriodSeconds);
  return { cause: 'drain', detail: taint.cause, overdue, forced: force };
}

/** Compares what pods are made from. The rest of a replica's spec only says how to change them. */
function runsSame(observed: KubeObject, desired: KubeObject): boolean {
  const spec = specOf(observed);
  const modeOf = (holder: unknown): string => stringAt(holder, 'serving', 'mode') ?? 'Unified';
  return (
    spec !== undefined &&
    modeOf(spec) === modeOf(desired.spec) &&
    ['engines', 'modelCacheRef'].every((field) => sameJson(at(spec, field), at(desired.spec, field)))
  );
}

/** A replica that is still being changed must keep to the strategy that the change was admitted with. */
function withStrategies(engines: readonly Engine[], observed: KubeObject): Engine[] {
  const before = footprintOf(observed);
  return engines.map((engine) =>
    withoutUndefined({ ...engine, strategy: before?.find(({ name }) => name === engine.name)?.strategy }),
  );
}

function stillWithheld(replica: Replica): string | undefined {
  const reason = withheldAs(replica);
  const { unready, serving, stall } = replica.health;
  // After a refused update the old pods still serve, but they will stop as soon as the refusal ends.
  const isBack = !unready || (serving === 'True' && stall?.reason === 'ProgressDeadlineExceeded');
  return reason === 'restarting' && isBack ? undefined : reason;
}

/** Works out where a replica stands. One that runs the lead version also gets its labels and deadline. */
export function assess(pass: Pass, held: Replica): Replica {
  const { lead, own } = pass;
  const { observed } = held;
  const mark = hasUnseenRestart(pass, held) ? 'restarting' : stillWithheld(held);
  const replica = mark === withheldAs(held) ? held : { ...held, desired: withheld(held.desired, mark) };
  const hasRevision = revisionOn(observed) === lead.revision;
  const cluster = own.clusters.get(replica.cluster);
  const eviction: Eviction | undefined = cluster
    ? evictionOf(pass, replica, cluster)
    : { cause: 'clusterGone', detail: 'no InferenceCluster any more' };
  if (eviction || !cluster || !observed) return { ...replica, eviction, current: hasRevision };

  const refit =
    whyNotStay(cluster, lead.constraints) ??
    onSamePools(lead.template.spec.engines, cluster, footprintOf(observed));
  if (isRejection(refit)) return { ...replica, refit };
  const engines = refit.map(({ engine }) => engine);
  const desired = replicaResource(pass, replica, lead, withStrategies(engines, observed));
  // A spec that was left out is no evidence against. One that is equal is adopted, whatever its revision.
  const current =
    at(observed, 'spec', 'engines') === undefined
      ? hasRevision || revisionOn(observed) === undefined
      : (weightsOf(desired) ?? lead.weights) === lead.weights && runsSame(observed, desired);
  return { ...replica, refit, current, ...(current && { desired: withheld(desired, mark) }) };
}
