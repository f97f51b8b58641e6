import { annotation } from '../api/labels.ts';
import { conditionOf, lags } from '../kube/condition.ts';
import { isTerminating, type KubeObject, toKubeObject } from '../kube/object.ts';
import { at, fieldsAt, isFields, numberAt, stringAt } from '../util/fields.ts';
import { judge } from './rules.ts';
import { type SyncFailure, syncFailure } from './sync-failure.ts';
import type { Verdict } from './verdict.ts';

/** What a provider-kubernetes Object proves about the manifest that we want it to hold. */
export interface Judgement extends Verdict {
  exists: boolean;
  /** The cluster holds the manifest that we want now. */
  applied: boolean;
  /** Under `unreachable`, everything else here is only the last that was known. */
  failure?: SyncFailure;
  /** The provider's last reading of the remote object. */
  remote?: KubeObject;
}

export function isReady(judgement: Judgement | undefined): boolean {
  return judgement?.phase === 'ready' && !judgement.failure;
}

export function manifestOf(object: KubeObject | undefined): KubeObject | undefined {
  const manifest = fieldsAt(object, 'spec', 'forProvider', 'manifest');
  return manifest && toKubeObject(manifest);
}

/** Whether two values differ in a field that both have. */
function contradicts(wanted: unknown, seen: unknown): boolean {
  if (wanted === undefined || seen === undefined) return false;
  if (Array.isArray(wanted) && Array.isArray(seen)) {
    return (
      wanted.length !== seen.length || wanted.some((entry, position) => contradicts(entry, seen[position]))
    );
  }
  if (isFields(wanted) && isFields(seen)) {
    return Object.keys(wanted).some((field) => contradicts(wanted[field], at(seen, field)));
  }
  return wanted !== seen;
}

function hashOf(manifest: unknown): string | undefined {
  return stringAt(manifest, 'metadata', 'annotations', annotation.manifestHash);
}

/** Admission may rewrite a remote object, so where it carries our hash only that and its scale are compared. */
function remoteDiffers(wanted: KubeObject, remote: unknown): boolean {
  if (hashOf(remote) === undefined) return contradicts(wanted.spec, at(remote, 'spec'));
  return (
    hashOf(remote) !== hashOf(wanted) ||
    contradicts(at(wanted, 'spec', 'replicas'), at(remote, 'spec', 'replicas'))
  );
}

/** The mirror, with what a hand-written one may leave out taken from the manifest. */
function completed(mirror: unknown, wanted: KubeObject): KubeObject {
  const replicas = numberAt(wanted, 'spec', 'replicas');
  const parentRefs = at(wanted, 'spec', 'parentRefs');
  const remote = toKubeObject(mirror);
  return {
    ...remote,
    apiVersion: wanted.apiVersion,
    kind: wanted.kind,
    metadata: { namespace: wanted.metadata.namespace, ...remote.metadata },
    spec: { replicas, parentRefs, ...fieldsAt(mirror, 'spec') },
  };
}

export const notApplied = 'the current spec has not reached the cluster yet';

const readyVerdict: Verdict = { phase: 'ready', serving: true, message: '' };

function notReady(phase: Verdict['phase'], message: string): Verdict {
  return { phase, serving: false, message };
}

/**
 * Judges the remote object by its kind's rule. A kind without one is ready once it is applied.
 * With `trustMirror`, the provider's reading is not compared with the manifest.
 */
export function judgeObject(
  desired: KubeObject,
  observed: KubeObject | undefined,
  trustMirror = false,
): Judgement {
  const wanted = manifestOf(desired) ?? toKubeObject({});
  const absent = { ...notReady('starting', 'not created yet'), exists: false, applied: false };
  if (!observed) return absent;

  const providerIsCurrent =
    !lags(observed, conditionOf(observed, 'Synced')?.observedGeneration) &&
    !contradicts(
      at(desired, 'spec', 'forProvider', 'manifest'),
      at(observed, 'spec', 'forProvider', 'manifest'),
    );
  const reported = syncFailure(observed);
  // What was refused or missing under an older spec says nothing about this one.
  const failure: SyncFailure | undefined =
    reported && !providerIsCurrent && reported.cause !== 'unreachable'
      ? { ...reported, cause: 'transient' }
      : reported;
  const mirror = fieldsAt(observed, 'status', 'atProvider', 'manifest');
  const ownReady = conditionOf(observed, 'Ready');
  if (failure?.gone || (!mirror && ownReady?.status !== 'True')) return { ...absent, failure };

  const remote = mirror && completed(mirror, wanted);
  const verdict = remote && judge(remote);
  const applied =
    (!failure || failure.cause === 'unreachable') &&
    providerIsCurrent &&
    !lags(observed, ownReady?.observedGeneration) &&
    (trustMirror || !verdict || !remoteDiffers(wanted, mirror));
  const judgement = { ...(verdict ?? readyVerdict), exists: true, applied, failure, remote };

  if (isTerminating(observed)) return { ...judgement, ...notReady('terminating', 'being deleted') };
  return applied ? judgement : { ...judgement, phase: 'rollingOut', reason: undefined, message: notApplied };
}
