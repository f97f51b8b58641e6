import { isTerminating } from '../../kube/object.ts';
import { at, listAt, stringAt } from '../../util/fields.ts';
import type { Store, Stored } from '../store.ts';

export const claimKind = 'PersistentVolumeClaim';

/** Only a cache's claims are simulated. Any other claim that a pod names is the user's own, and is assumed to exist. */
const cacheClaimPrefix = 'modelcache-';

export function claimNamesOf(podSpec: unknown): string[] {
  return listAt(podSpec, 'volumes').flatMap(
    (volume) => stringAt(volume, 'persistentVolumeClaim', 'claimName') ?? [],
  );
}

/** One cluster's storage. Every class waits for a first consumer, and expands a volume at once. */
export class Volumes {
  readonly missingClasses = new Set<string>();
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Binds the claims of a pod that is being scheduled. False if one of them keeps it Pending. */
  provide(podSpec: unknown, namespace: string | undefined): boolean {
    return claimNamesOf(podSpec).every((name) => {
      const claim = this.#store.get({ kind: claimKind, name, namespace });
      if (!claim) return !name.startsWith(cacheClaimPrefix);
      if (isTerminating(claim)) return false;
      if (isBound(claim)) return true;
      if (this.missingClasses.has(stringAt(claim.spec, 'storageClassName') ?? '')) return false;
      this.#bind(claim);
      return true;
    });
  }

  /** Reports on each claim, and lets a deleted one go once no pod mounts it. */
  sync(isMounted: (claim: Stored) => boolean): void {
    for (const claim of this.#store.list(claimKind)) {
      if (isTerminating(claim) && !isMounted(claim)) this.#store.remove(claim);
      else if (isBound(claim)) this.#bind(claim);
      else this.#store.writeStatus(claim, { phase: 'Pending' });
    }
  }

  #bind(claim: Stored): void {
    this.#store.writeStatus(claim, { phase: 'Bound', capacity: at(claim.spec, 'resources', 'requests') });
  }
}

function isBound(claim: Stored): boolean {
  return stringAt(claim.status, 'phase') === 'Bound';
}
