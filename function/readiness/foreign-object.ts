/**
 * Judges a provider-kubernetes Object that somebody else wrote. Unlike ours, it may have its own readiness policy,
 * may be paused or observe-only, and carries no hash of its manifest.
 */
import { conditionOf } from '../kube/condition.ts';
import { isTerminating, type KubeObject } from '../kube/object.ts';
import { sameJson } from '../util/digest.ts';
import { at, listAt, stringAt } from '../util/fields.ts';
import { judgeObject, manifestOf, notApplied, readinessPolicyOf } from './provider-object.ts';
import { judgeByRuleOrConvention, type Rules } from './rules.ts';
import { roleOf, type Verdict } from './verdict.ts';

/** Whether the Object's author chose its readiness policy, as opposed to the CRD's default or our own query. */
function hasOwnPolicy(observed: KubeObject, desired: KubeObject | undefined, rules: Rules): boolean {
  const authored = desired ?? observed;
  const policy = readinessPolicyOf(authored);
  // The API server fills this policy in by default, so only the desired Object shows that it was chosen.
  if (policy === 'SuccessfulCreate') return desired !== undefined;
  if (policy !== 'DeriveFromCelQuery') return policy !== undefined;
  const manifest = manifestOf(observed);
  return !manifest || stringAt(authored.spec, 'readiness', 'celQuery') !== rules(manifest)?.query;
}

/** Older providers report no generation, but record the manifest that they applied on the remote object. */
function wasLastApplied(observed: KubeObject): boolean {
  const annotations = at(observed.status, 'atProvider', 'manifest', 'metadata', 'annotations');
  const text = stringAt(annotations, 'kubectl.kubernetes.io/last-applied-configuration');
  try {
    return text !== undefined && sameJson(at(JSON.parse(text), 'spec'), manifestOf(observed)?.spec);
  } catch {
    return false;
  }
}

function neverUpdates({ spec }: KubeObject): boolean {
  const policies = listAt(spec, 'managementPolicies');
  if (policies.length > 0) return !policies.includes('*') && !policies.includes('Update');
  // The deprecated version of the API has a single policy in place of the list.
  return ['Observe', 'ObserveDelete'].includes(stringAt(spec, 'managementPolicy') ?? '');
}

/**
 * Whether the remote object can differ from the manifest without an update being pending. That is so if the Object
 * never updates it or patches it from references, or if there is other proof that the manifest was applied.
 */
function mayDifferFromManifest(observed: KubeObject): boolean {
  return (
    conditionOf(observed, 'Synced')?.observedGeneration !== undefined ||
    neverUpdates(observed) ||
    listAt(observed.spec, 'references').some((reference) => at(reference, 'patchesFrom') !== undefined) ||
    wasLastApplied(observed)
  );
}

/** Lets the Object's own Ready condition decide. The remote object's verdict only adds the detail. */
function judgeByReadyCondition(observed: KubeObject, ofRemote: Verdict | undefined): Verdict {
  const ready = conditionOf(observed, 'Ready');
  const facts = { serving: ofRemote?.serving ?? ready?.status === 'True', copies: ofRemote?.copies };
  if (ready?.status === 'True') return { ...facts, phase: 'ready', message: '' };
  if (ofRemote && ofRemote.phase !== 'ready') return ofRemote;
  return {
    ...facts,
    phase: 'starting',
    message: ['its Object is not Ready', ready?.message].filter(Boolean).join(': '),
  };
}

export function judgeForeignObject(
  observed: KubeObject,
  desired: KubeObject | undefined,
  rules: Rules,
): Verdict {
  // Admission may rewrite a stored Object's manifest permanently, so it might never match the desired one. The
  // desired manifest is used only for a hand-written Object, which has no UID and may leave its manifest out.
  const holder = observed.metadata.uid === undefined ? (desired ?? observed) : observed;
  const { remote, failure, exists, applied, message } = judgeObject(holder, observed, {
    trustMirror: mayDifferFromManifest(observed),
  });
  const manifest = manifestOf(holder);
  const rule = manifest && rules(manifest);
  const ofRemote = remote && judgeByRuleOrConvention(remote, rules);
  const role = ofRemote?.role ?? roleOf(rule);
  const facts = { serving: ofRemote?.serving ?? false, copies: ofRemote?.copies };
  const as = (verdict: Verdict): Verdict => ({ ...verdict, role, subject: remote });

  if (conditionOf(observed, 'Synced')?.reason === 'ReconcilePaused')
    return as({ phase: 'unknown', serving: false, paused: true, message: 'its Object is paused' });
  if (failure?.cause === 'unreachable')
    return as({ phase: 'unknown', serving: false, unreachable: true, message: failure.message });
  if (failure?.cause === 'rejected')
    return as({ ...facts, phase: 'failed', reason: 'ApplyFailed', message: failure.message });
  if (!exists) return as({ ...facts, phase: 'starting', message: failure?.message ?? message });
  if (isTerminating(observed))
    return as({ ...facts, phase: 'terminating', message: 'its Object is being deleted' });

  if (!applied) {
    const clauses = [notApplied, failure?.message].filter(Boolean);
    return as({ ...facts, phase: 'rollingOut', message: clauses.join(': ') });
  }
  if (hasOwnPolicy(observed, desired, rules)) return as(judgeByReadyCondition(observed, ofRemote));
  if (ofRemote) return as(ofRemote);
  // Under the default policy, Ready=True says only that the manifest was applied, not that the workload runs.
  const isUnread = rule && role !== 'config' && readinessPolicyOf(observed) === 'SuccessfulCreate';
  return as(
    isUnread
      ? { ...facts, phase: 'unknown', message: 'the provider has not read it yet' }
      : judgeByReadyCondition(observed, ofRemote),
  );
}
