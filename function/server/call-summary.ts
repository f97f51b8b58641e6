import {
  type RunFunctionRequest,
  type RunFunctionResponse,
  Severity,
} from '@crossplane-org/function-sdk-typescript';
import { isStatusStep } from '../composites/compose.ts';
import type { Reason } from '../conditions/reasons.ts';
import { toKubeObject } from '../kube/object.ts';

export const statusStep = 'StatusStep';
/** The handler of a call that names no composite. */
export const noHandler = 'None';

/** These end a call with a gRPC error, so there is no response to read. */
export const callFailures = [
  'RequestTooLarge',
  'RequestTooComplex',
  'CallCancelled',
  'DecodeFailed',
  'RunFailed',
  'EncodeFailed',
] as const;
export type CallFailure = (typeof callFailures)[number];

/** Requests hold Secrets, so this keeps no more of one than the composite's identity. */
export interface CallSummary {
  kind?: string;
  namespace?: string;
  name?: string;
  /**
   * One of our kinds, `statusStep` or `noHandler`. Metrics use this as a label, because a tenant could give `kind` any
   * number of values.
   */
  handler: string;
  requestBytes?: number;
  responseBytes?: number;
  milliseconds?: number;
  /** A call that is `Asking` wants other resources, and Crossplane will call again in the same reconcile. */
  outcome: 'Decided' | 'Asking' | 'Held' | 'Failed';
  reason?: Reason | CallFailure | 'UnreadableRequest';
}

const dependencyAndInputReasons: Readonly<Record<string, readonly Reason[]>> = {
  InferenceCluster: ['UnsupportedSource', 'WaitingForClasses'],
  ModelCache: ['AuthSecretMissing', 'StorageClassMissing', 'NoClusters', 'WaitingForCluster'],
  ModelDeployment: ['ModelCacheNotFound'],
  ModelReplica: ['WaitingForCluster', 'WaitingForCache'],
  ModelEndpoint: ['InvalidURL'],
  ModelService: ['GatewayNotFound'],
};

/** The reasons with which a kind keeps what exists instead of following its spec, worst first. */
export function holdReasons(kind: string): readonly Reason[] {
  return ['InternalError', 'ResponseTooLarge', 'InvalidSpec', ...(dependencyAndInputReasons[kind] ?? [])];
}

/**
 * A deployment repeats its replicas' reasons in these conditions. They are ignored, so that a hold isn't counted twice.
 */
const relayingConditions = ['ReplicasServing', 'ReplicasReady', 'Progressing', 'Stalled'];

export function handlerOf(request: RunFunctionRequest): string {
  const composite = toKubeObject(request.observed?.composite?.resource);
  if (!composite.apiVersion || !composite.kind) return noHandler;
  return isStatusStep(composite, request.input) ? statusStep : composite.kind;
}

function asksForMore(request: RunFunctionRequest, { requirements }: RunFunctionResponse): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Crossplane 1.x knows only this field
  const answers = [request.requiredResources, request.extraResources];
  return Object.keys(requirements?.resources ?? {}).some(
    (key) => !answers.some((answered) => Object.hasOwn(answered, key)),
  );
}

/**
 * Classifies a call for logs and metrics. Crossplane discards the conditions of a response that asks for more
 * resources, so only the last call of a reconcile can count as held.
 */
export function outcomeOf(
  handler: string,
  request: RunFunctionRequest,
  response: RunFunctionResponse,
): Pick<CallSummary, 'outcome' | 'reason'> {
  const fatal = response.results.find(({ severity }) => severity === Severity.SEVERITY_FATAL);
  if (fatal)
    return {
      outcome: 'Failed',
      reason: fatal.reason === 'ResponseTooLarge' ? fatal.reason : 'UnreadableRequest',
    };
  if (asksForMore(request, response)) return { outcome: 'Asking' };

  const shown = response.conditions
    .filter(({ type }) => handler !== 'ModelDeployment' || !relayingConditions.includes(type))
    .map(({ reason }) => reason);
  // The status step composes nothing, so it has nothing to hold.
  if (handler === statusStep) {
    const reason = (['InternalError', 'ResponseTooLarge'] as const).find((candidate) =>
      shown.includes(candidate),
    );
    return reason ? { outcome: 'Failed', reason } : { outcome: 'Decided' };
  }
  const reason = holdReasons(handler).find((candidate) => shown.includes(candidate));
  return reason ? { outcome: 'Held', reason } : { outcome: 'Decided' };
}
