import { annotation } from '../api/labels.ts';
import type { KubeObject } from '../kube/object.ts';
import { digest } from '../util/digest.ts';

export const providerApiVersion = 'kubernetes.m.crossplane.io/v1alpha1';

export type ManagementPolicy = 'Observe' | 'Create' | 'Update';

interface Wrapping {
  providerConfigName: string;
  /** The CEL that reads readiness from the remote object, which is then watched. Without one, existing is enough. */
  query?: string;
  /** By default the Object owns the remote object outright. */
  policies?: readonly ManagementPolicy[];
}

function stamped(manifest: KubeObject): KubeObject {
  const annotations = { ...manifest.metadata.annotations, [annotation.manifestHash]: digest(manifest) };
  return { ...manifest, metadata: { ...manifest.metadata, annotations } };
}

/** The provider-kubernetes Object that puts a manifest on a workload cluster. */
export function remoteObject(
  manifest: KubeObject,
  { providerConfigName, query, policies }: Wrapping,
): KubeObject {
  return {
    apiVersion: providerApiVersion,
    kind: 'Object',
    metadata: {},
    spec: {
      forProvider: { manifest: query && !policies ? stamped(manifest) : manifest },
      providerConfigRef: { kind: 'ClusterProviderConfig', name: providerConfigName },
      readiness: query ? { policy: 'DeriveFromCelQuery', celQuery: query } : { policy: 'SuccessfulCreate' },
      ...(query && { watch: true }),
      ...(policies && { managementPolicies: policies }),
    },
  };
}
