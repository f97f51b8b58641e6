import type { KubeObject } from '../kube/object.ts';
import { inferenceClass } from './inference-class.ts';
import { inferenceCluster } from './inference-cluster.ts';
import type { Kind } from './kind.ts';
import { apiVersion } from './labels.ts';
import { modelCache } from './model-cache.ts';
import { modelDeployment } from './model-deployment.ts';
import { modelEndpoint } from './model-endpoint.ts';
import { modelReplica } from './model-replica.ts';
import { modelService } from './model-service.ts';

/** The kinds that the function serves, each after those that it reads. */
export const kinds: readonly Kind[] = [
  inferenceClass,
  inferenceCluster,
  modelCache,
  modelDeployment,
  modelReplica,
  modelEndpoint,
  modelService,
];

const byName = new Map(kinds.map((kind) => [kind.kind, kind]));

export function kindNamed(name: string): Kind | undefined {
  return byName.get(name);
}

/** Undefined for an object that the function doesn't compose. */
export function servedKind(object: KubeObject): Kind | undefined {
  return object.apiVersion === apiVersion ? kindNamed(object.kind) : undefined;
}
