/** The real programs' clocks can't be moved, so these stand in for the passing of time. Each takes a story. */
import { setTimeout as sleep } from 'node:timers/promises';
import { conditionOf } from '../../../function/kube/condition.ts';
import { digest } from '../../../function/util/digest.ts';
import { ignoring } from '../stack/client.js';
import { eventually } from '../stack/eventually.js';
import { controlPlane } from './servers.js';

const quietMilliseconds = 1500;

const versionOf = ({ metadata }) => Number(metadata.resourceVersion);

/** Any write wakes Crossplane. It restores this one when a pass ends, and the function doesn't miss it. */
async function eraseSynced(fleet, { kind, metadata, status }) {
  const index = status?.conditions?.findIndex(({ type }) => type === 'Synced') ?? -1;
  if (index < 0 || metadata.deletionTimestamp) return undefined;
  const path = `/status/conditions/${index}`;
  const operations = [
    { op: 'test', path: `${path}/reason`, value: 'ReconcileSuccess' },
    { op: 'remove', path },
  ];
  return controlPlane
    .patch(fleet.refTo({ kind, ...metadata }), operations, { subresource: 'status' })
    .catch(ignoring(404, 422));
}

/** Has Crossplane run one pass over each composite, as it would at the end of a TTL. */
async function reconcile(fleet, composites) {
  const erased = (await Promise.all(composites.map((each) => eraseSynced(fleet, each)))).filter(Boolean);
  const isAwaited = (composite) => {
    const now = fleet.objects.get(composite.metadata.uid);
    return now && (versionOf(now) <= versionOf(composite) || !conditionOf(now, 'Synced'));
  };
  await eventually(() => {
    const awaited = erased.filter(isAwaited).map(({ metadata }) => metadata.name);
    if (awaited.length > 0) throw new Error(`Crossplane has not reconciled ${awaited.join(', ')}`);
  });
}

/** Until the story ends, reconciles these kinds whenever nothing else is happening. */
export function skipTimers(fleet, ...kinds) {
  let seen;
  const timer = setInterval(() => {
    const quiet = seen === fleet.changes.length;
    seen = fleet.changes.length;
    if (!quiet) return;
    // A nudge that is lost only leaves the real timer to fire.
    void Promise.allSettled(kinds.flatMap((kind) => fleet.all(kind)).map((each) => eraseSynced(fleet, each)));
  }, quietMilliseconds);
  fleet.ended.addEventListener('abort', () => clearInterval(timer));
}

function fingerprint(fleet) {
  const conditionsOf = (status) => status?.conditions?.filter(({ reason }) => reason !== 'ReconcileSuccess');
  return digest(
    [...fleet.objects.values()].map(({ metadata, status }) => [
      metadata.uid,
      metadata.generation,
      { ...status, conditions: conditionsOf(status) },
    ]),
  );
}

/** Work that is known to be on its way, however slow the machine. */
function isBusy(fleet) {
  const unanswered = (object) =>
    conditionOf(object, 'Synced')?.observedGeneration !== object.metadata.generation;
  const unscheduled = (pod) => !pod.spec.nodeName && !conditionOf(pod, 'PodScheduled');
  return (
    fleet.kubelet.busy ||
    [...fleet.composites(), ...fleet.all('Object')].some(unanswered) ||
    fleet.all('Pod').some(unscheduled)
  );
}

/**
 * Waits until `check` passes and a pass over every composite changes nothing. Do this before recording: just
 * after a change, Crossplane may write the previous conditions back from its cache for a moment.
 */
export function settle(fleet, check = () => {}) {
  return eventually(async () => {
    const before = fingerprint(fleet);
    const staysStill = async () => {
      await sleep(quietMilliseconds);
      if (isBusy(fleet) || fingerprint(fleet) !== before) throw new Error('The fleet has not settled');
    };
    await staysStill();
    await reconcile(fleet, fleet.composites());
    await staysStill();
    check();
  });
}
