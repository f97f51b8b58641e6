/** Which failed replicas need a replacement, and on which revision. */
import { annotation } from '../../api/labels.ts';
import { isTargetOnTrial } from '../observe/failures.ts';
import type { Pass } from '../pass.ts';
import { hasDesiredSpec } from '../replica-spec.ts';
import type { Replica } from '../replica.ts';
import type { Revision } from '../revision.ts';
import { predecessorsOf } from '../state/predecessors.ts';

/** The revision that a failed replica's replacement takes. An old one's is the stable revision, if that is known. */
export function revisionToReplace({ target, stable = target }: Pass, { upToDate }: Replica): Revision {
  return upToDate ? target : stable;
}

/**
 * The failed replicas that no stage so far has found a use or a replacement for. One on a target that is on trial gets
 * no replacement: the goal adds a stable replica for it instead.
 */
export function awaitingReplacement(pass: Pass, replicas: readonly Replica[]): Replica[] {
  return replicas.filter(
    (replica) =>
      replica.failure &&
      !replica.eviction &&
      !replica.surplus &&
      !replica.retirement &&
      hasDesiredSpec(replica) &&
      !(replica.upToDate && isTargetOnTrial(pass, replicas)),
  );
}

const maxReplacements = 3;

/** It is the last of several replacements in a row, so moving is not helping, and it is not replaced in its turn. */
export function isExhausted(replica: Replica): boolean {
  return replica.failure !== undefined && predecessorsOf(replica).length >= maxReplacements;
}

export const exhaustedAdvice =
  `${maxReplacements} replacements in a row have failed, so no more are tried. Fix the cause, or give the annotation ` +
  `${annotation.retry} a new value to try again`;
