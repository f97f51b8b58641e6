/** Which failed replicas need a replacement, and on which revision. */
import { isTargetOnTrial } from '../observe/failures.ts';
import type { Pass } from '../pass.ts';
import { hasDesiredSpec } from '../replica-spec.ts';
import type { Replica } from '../replica.ts';
import type { Revision } from '../revision.ts';

/** The revision that a failed replica's replacement takes. An old one's is the stable revision, if that is known. */
export function revisionToReplace({ target, stable = target }: Pass, { upToDate }: Replica): Revision {
  return upToDate ? target : stable;
}

/**
 * The failed replicas that no stage so far has found a use or a replacement for. One that went down on a target that
 * is on trial gets no replacement: the goal adds a stable replica for it instead.
 */
export function awaitingReplacement(pass: Pass, replicas: readonly Replica[]): Replica[] {
  return replicas.filter(
    (replica) =>
      replica.failure &&
      !replica.eviction &&
      !replica.surplus &&
      !replica.retirement &&
      hasDesiredSpec(replica) &&
      !(replica.failure === 'down' && replica.upToDate && isTargetOnTrial(pass, replicas)),
  );
}
