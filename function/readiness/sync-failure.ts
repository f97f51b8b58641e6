import { conditionOf } from '../kube/condition.ts';
import type { KubeObject } from '../kube/object.ts';

/** Why provider-kubernetes reports `Synced=False`, which it says only in prose. */
export interface SyncFailure {
  /** `transient` will pass by itself. Under `unreachable`, the mirror is of unknown age. */
  cause: 'unreachable' | 'rejected' | 'missing' | 'transient';
  message: string;
  /** The remote object does not exist, whatever the mirror still holds. */
  gone: boolean;
}

const networkError =
  /dial tcp|connection (refused|reset|lost)|i\/o timeout|no such host|no route to host|deadline exceeded|Client\.Timeout|TLS handshake|x509:|\bEOF\b|Unauthorized|provide credentials|unable to handle the request|request timed out/;

/** First match wins: a webhook's network error is a refusal, though it reads like an outage. */
const causes: readonly (readonly [RegExp, SyncFailure['cause']])[] = [
  // Told only to update a Grove scaling group that isn't there yet, provider 1.2 tries to create it.
  [/external resource does not exist|cliqueNames: Required value/, 'missing'],
  // Objects are applied in any order. A RoleBinding that beats its Role is itself called not found.
  [/(namespaces|rolebindings\.\S{1,64}) "[^"]*" not found|object has been modified/, 'transient'],
  // An Object waits like this for what its `references` name.
  [/cannot resolve resource references/, 'transient'],
  [/webhook|denied the request|denied request|is invalid|no matches for kind/, 'rejected'],
  [networkError, 'unreachable'],
  [/^connect failed|cannot get object|is paused/i, 'unreachable'],
];

export function syncFailure(object: KubeObject): SyncFailure | undefined {
  const synced = conditionOf(object, 'Synced');
  if (synced?.status !== 'False') return undefined;
  const { message } = synced;
  const cause = causes.find(([pattern]) => pattern.test(message))?.[1] ?? 'rejected';
  const gone = cause === 'missing' || /^create failed|no matches for kind/.test(message);

  // The start of a network error holds addresses and ports that change from one attempt to the next.
  const isNetworkError = cause === 'unreachable' && networkError.test(message);
  return { cause, gone, message: isNetworkError ? (message.split(': ').at(-1) ?? '') : message };
}
