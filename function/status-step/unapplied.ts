import { areEqualQuantities } from '../cel/quantity.ts';
import { conditionOf, lags } from '../kube/condition.ts';
import type { KubeObject } from '../kube/object.ts';
import { secondsSince } from '../kube/time.ts';
import { involvesSecret, isProviderObject } from '../readiness/assessment.ts';
import { digest } from '../util/digest.ts';
import { at, isFields } from '../util/fields.ts';
import type { StepCall } from './contract.ts';

/*
 * What a step observes predates what it desires, so a resource that is about to be changed still looks ready.
 * The two are compared. But admission may rewrite a resource for good, so a difference that has outlasted
 * Crossplane's applying it is accepted. Only conditions are sure to be stored, so a message carries the mark.
 */

export const settleSeconds = 10;

const uncompared = ['apiVersion', 'kind', 'metadata', 'status'];

interface Strictness {
  /** A stored object has every field that was applied. A hand-written one may leave any out. */
  absenceCounts: boolean;
  /** Right after an edit, extra entries are more likely left over than injected. */
  extrasCount: boolean;
}

function isEmpty(value: unknown): boolean {
  return typeof value === 'object' && value !== null ? Object.values(value).every(isEmpty) : !value;
}

function isSameQuantity(wanted: unknown, seen: unknown): boolean {
  if (typeof seen !== 'string' || (typeof wanted !== 'string' && typeof wanted !== 'number')) return false;
  return areEqualQuantities(String(wanted), seen);
}

function isReflected(wanted: unknown, seen: unknown, strictness: Strictness): boolean {
  if (wanted === seen || wanted === null || wanted === undefined) return true;
  if (seen === undefined || seen === null) return !strictness.absenceCounts || isEmpty(wanted);
  if (Array.isArray(wanted) && Array.isArray(seen)) {
    const mayHaveExtras = !strictness.extrasCount && wanted.every(isFields);
    if (seen.length < wanted.length || (seen.length > wanted.length && !mayHaveExtras)) return false;
    // Entries are injected at either end.
    return [...new Set([0, seen.length - wanted.length])].some((offset) =>
      wanted.every((entry, position) => isReflected(entry, seen[position + offset], strictness)),
    );
  }
  if (!isFields(wanted)) return isSameQuantity(wanted, seen);
  return (
    isFields(seen) &&
    Object.keys(wanted).every((field) => isReflected(wanted[field], at(seen, field), strictness))
  );
}

function contentOf(resource: KubeObject): object {
  return Object.fromEntries(Object.entries(resource).filter(([field]) => !uncompared.includes(field)));
}

export interface Unapplied {
  /** The resources that have yet to be given what is desired of them. */
  keys: ReadonlySet<string>;
  /** What the ResourcesReady message must end with. */
  mark: string;
}

/** Among the given keys. */
export function findUnapplied(
  { composite, observed, desired, now }: StepCall,
  keys: readonly string[],
): Unapplied {
  const synced = conditionOf(composite, 'Synced');
  const wasJustEdited = lags(composite, synced?.observedGeneration);
  const differing = keys.flatMap((key) => {
    const [seen, wanted] = [observed.get(key), desired.get(key)?.resource];
    if (!seen || !wanted) return [];
    // The API server adds nothing to an Object's manifest.
    const extrasCount = wasJustEdited || isProviderObject(seen);
    const strictness = { absenceCounts: seen.metadata.uid !== undefined, extrasCount };
    const content = contentOf(wanted);
    if (isReflected(content, seen, strictness)) return [];
    // The fingerprint is public, and guesses at a Secret's data could be checked against it.
    return [{ key, content: involvesSecret(wanted) ? undefined : content }];
  });
  if (differing.length === 0) return { keys: new Set(), mark: '' };

  const fingerprint = digest(differing);
  const [sent, altered] = [` (applying ${fingerprint})`, ` (altered on admission: ${fingerprint})`];
  const previous = conditionOf(composite, 'ResourcesReady');
  const isAccepted =
    synced?.status !== 'False' &&
    previous !== undefined &&
    (previous.message.endsWith(altered) ||
      (previous.message.endsWith(sent) && secondsSince(previous.lastTransitionTime, now) >= settleSeconds));
  return isAccepted
    ? { keys: new Set(), mark: altered }
    : { keys: new Set(differing.map(({ key }) => key)), mark: sent };
}
