/** Which failed replicas need a replacement, and on which revision. */
import type { Pass } from '../pass.ts';
import { hasDesiredSpec } from '../replica-spec.ts';
import type { Replica } from '../replica.ts';
import type { Revision } from '../revision.ts';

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
