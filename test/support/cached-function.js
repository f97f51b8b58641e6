import { createBoundedCache } from '../../function/cel/bounded-cache.ts';
import { runFunction } from '../../function/pipeline/run-function.ts';
import { sha256 } from '../../function/util/digest.ts';
import { isFields } from '../../function/util/fields.ts';
import { perObject } from '../../function/util/memo.ts';

// A story makes about 500 calls, so this holds the last few stories.
const responses = createBoundedCache({ entries: 4000, characters: Infinity });

// The simulator's objects are frozen, and are replaced when they change.
const fingerprint = perObject((object) => sha256(JSON.stringify(object)));
const withFingerprints = (field, value) =>
  field === 'resource' && isFields(value) ? fingerprint(value) : value;

/**
 * The function, for a simulator, except that a call which it has already answered is not run again. Many stories begin
 * alike, and a response depends only on the request and the time. Tests of that promise must not use this.
 */
export function runCachedFunction(request, now) {
  return responses(sha256(JSON.stringify([request, now], withFingerprints)), () => runFunction(request, now));
}
