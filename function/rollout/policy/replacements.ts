/** Which failed replicas need a replacement, and on which revision. */
import { annotation } from '../../api/labels.ts';
import type { Pass } from '../pass.ts';
import { hasDesiredSpec } from '../replica-spec.ts';
import type { Replica } from '../replica.ts';
import type { Revision } from '../revision.ts';
import { predecessorsOf } from '../state/predecessors.ts';

/** The revision that a failed replica's replacement takes. Only the target and the stable one can be created. */
export function revisionToReplace({ target, stable = target }: Pass, { upToDate }: Replica): Revision {
  return upToDate ? target : stable;
}

/** The failed replicas that no stage so far has found a use or a replacement for. */
export function awaitingReplacement(replicas: readonly Replica[]): Replica[] {
  return replicas.filter(
    (replica) =>
      replica.failure &&
      !replica.eviction &&
      !replica.surplus &&
      !replica.retirement &&
      hasDesiredSpec(replica),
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
