import { modelReplica, type ReplicaRollout } from '../../api/model-replica.ts';
import { ttl } from '../../composition/contract.ts';
import { readStored, type Report } from '../../composition/handler.ts';
import { type Finding, stalledCondition, trueUnless } from '../../conditions/finding.ts';
import { bounded, capitalized, joinClauses, someNames } from '../../conditions/message.ts';
import { conditionOf } from '../../kube/condition.ts';
import type { KubeObject } from '../../kube/object.ts';
import { secondsSince } from '../../kube/time.ts';
import { podSelector } from '../../workloads/names.ts';
import type { Part } from './parts.ts';
import { trackRollout } from './progress.ts';

export interface Evidence {
  composite: KubeObject;
  now: number;
  parts: readonly Part[];
  /** Why the Objects were left as they are. */
  hold: Finding | undefined;
  clusterName: string;
  gatewayProblem: string | undefined;
  secrets: readonly string[];
  progressDeadlineSeconds: number;
}

function describe(parts: readonly Part[], detail = (part: Part): string => part.message): string {
  const clauses = parts.map((part) => `${part.subject}: ${bounded(detail(part), 500)}`);
  return capitalized(joinClauses(clauses, 560));
}

/** We can't see pods, so say how a person can. The deployment names the replica before each message. */
function describeWithHints(parts: readonly Part[], { clusterName, secrets }: Evidence): string {
  const first = parts.find(({ role, exists }) => exists && (role === 'engine' || role === 'picker'));
  if (!first?.manifest) return describe(parts);
  const namespace = first.manifest.metadata.namespace ?? 'default';
  const command = `kubectl -n ${namespace} get pods -l ${podSelector(first.manifest)}`;
  const needs =
    first.role === 'engine' && secrets.length > 0 ? `. They need Secret ${someNames(secrets, 6)} there` : '';
  return `${describe(parts)}. On cluster ${clusterName}, see: ${command}${needs}`;
}

function outage({ parts, clusterName }: Evidence): Finding | undefined {
  const failure = parts.find(
    (part) => part.role !== 'support' && part.failure?.cause === 'unreachable',
  )?.failure;
  return (
    failure && {
      reason: 'ClusterUnreachable',
      message: `Cannot read cluster ${clusterName}: ${failure.message}`,
    }
  );
}

function refusal({ parts, clusterName }: Evidence): Finding | undefined {
  const refused = parts.filter(({ failure }) => failure?.cause === 'rejected');
  if (refused.length === 0) return undefined;
  return {
    reason: 'ApplyFailed',
    message: describe(
      refused,
      ({ failure }) => `refused by cluster ${clusterName}: ${failure?.message ?? ''}`,
    ),
  };
}

function whyNotAccepted(evidence: Evidence): Finding | undefined {
  const engines = evidence.parts.filter(({ role }) => role === 'engine');
  const absent = engines.filter(({ exists }) => !exists);
  if (engines.length > 0 && absent.length === 0) return undefined;
  const unreachable = outage(evidence);
  return (
    evidence.hold ??
    (unreachable && { ...unreachable, reason: 'WaitingForCluster' }) ??
    refusal(evidence) ?? {
      reason: 'Deploying',
      message: describe(absent, ({ failure, message }) => failure?.message ?? message),
    }
  );
}

function whyNotServing(evidence: Evidence, unaccepted: Finding | undefined): Finding | undefined {
  const { parts, gatewayProblem } = evidence;
  if (unaccepted) return { reason: 'WaitingForModel', message: unaccepted.message };
  const silent = parts.filter(({ role, serving }) => role !== 'support' && !serving);
  const engines = silent.filter(({ role }) => role === 'engine');
  if (engines.length > 0) return { reason: 'ModelStarting', message: describeWithHints(engines, evidence) };
  if (silent.length > 0) return { reason: 'WaitingForRouting', message: describeWithHints(silent, evidence) };
  if (!parts.some(({ role }) => role === 'route'))
    return { reason: 'WaitingForRouting', message: 'The route: not created yet' };
  return gatewayProblem === undefined ? undefined : { reason: 'WaitingForRouting', message: gatewayProblem };
}

function unreadyParts({ parts }: Evidence): Part[] {
  return parts.filter(({ role, phase, exists, failure }) =>
    // Hand-written observed files leave support Objects out, so only one that shows trouble counts.
    role === 'support' ? phase === 'terminating' || (!exists && failure !== undefined) : phase !== 'ready',
  );
}

function whyNotReady(
  evidence: Evidence,
  rollout: ReplicaRollout | undefined,
  notServing: Finding | undefined,
): Finding | undefined {
  if (notServing?.reason === 'WaitingForModel') return refusal(evidence) ?? notServing;
  const blocker = evidence.hold ?? refusal(evidence);
  if (blocker) return blocker;

  const unready = unreadyParts(evidence);
  const message =
    unready.length > 0
      ? describeWithHints(unready, evidence)
      : 'Waiting for the cluster to act on the current spec';
  if (rollout?.state === 'RollingOut') return { reason: 'RollingOut', message };
  if (notServing) return notServing;
  if (rollout?.state === 'Starting' || unready.some(({ phase }) => phase === 'rollingOut'))
    return { reason: 'RollingOut', message };
  return unready.length > 0 ? { reason: 'Degraded', message } : undefined;
}

function whyStalled(evidence: Evidence, rollout: ReplicaRollout | undefined): Finding | undefined {
  const { hold, parts, now, progressDeadlineSeconds } = evidence;
  if (hold?.reason === 'InvalidSpec') return hold;
  const refused = refusal(evidence);
  if (refused) return refused;

  const reported = parts.filter(({ phase }) => phase === 'stalled');
  if (reported.length > 0)
    return { reason: 'ProgressDeadlineExceeded', message: describeWithHints(reported, evidence) };
  if (secondsSince(rollout?.progressedAt, now) < progressDeadlineSeconds) return undefined;
  return {
    reason: 'ProgressDeadlineExceeded',
    message: `No progress for ${progressDeadlineSeconds} seconds. ${describeWithHints(unreadyParts(evidence), evidence)}`,
  };
}

function readyCopies({ parts }: Evidence): { name: string; ready: number }[] | undefined {
  const engines = parts.flatMap(({ engine, copies }) =>
    engine !== undefined && copies ? { name: engine, ready: copies.ready } : [],
  );
  return engines.length > 0 ? engines : undefined;
}

/**
 * Crossplane writes status fields a moment before conditions, and `Complete` beside the old ones would read as a
 * replica that was ready and broke. So it waits for the pass that their write causes.
 */
function toPublish(
  rollout: ReplicaRollout | undefined,
  stored: ReplicaRollout | undefined,
  composite: KubeObject,
  ready: boolean,
): ReplicaRollout | undefined {
  const finishing = ready && stored?.revision === rollout?.revision && stored?.state !== 'Complete';
  const announced = conditionOf(composite, 'ModelReady')?.status !== 'False';
  return stored && finishing && !announced ? { ...stored, noticed: true } : rollout;
}

export function replicaStatus(evidence: Evidence): Omit<Report, 'resources'> {
  const stored = readStored(modelReplica.status, evidence.composite.status)?.rollout;
  const rollout = trackRollout(evidence.parts, stored, evidence.now);
  const unknown = outage(evidence);
  const unaccepted = whyNotAccepted(evidence);
  const notServing = unknown ?? whyNotServing(evidence, unaccepted);
  const notReady = unknown ?? whyNotReady(evidence, rollout, notServing);
  const otherwise = unknown ? 'Unknown' : 'False';

  return {
    ready: !notReady,
    status: {
      rollout: toPublish(rollout, stored, evidence.composite, !notReady),
      engines: readyCopies(evidence),
      namespace: evidence.parts[0]?.manifest?.metadata.namespace,
    },
    conditions: [
      trueUnless('ModelAccepted', unaccepted, 'Accepted'),
      trueUnless('ModelServing', notServing, 'Serving', otherwise),
      trueUnless('ModelReady', notReady, 'AllCopiesReady', otherwise),
      stalledCondition(whyStalled(evidence, rollout)),
    ],
    ttlSeconds: notReady ? ttl.waiting : ttl.settled,
  };
}
