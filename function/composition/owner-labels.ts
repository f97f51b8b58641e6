/**
 * The labels that say whose each resource on a workload cluster is. An owner reference can't point at another
 * cluster, so these are all that an administrator has to go on once the control plane is lost.
 */
import { label } from '../api/labels.ts';
import { fitName, labelValue } from '../kube/names.ts';
import type { KubeObject, Labels } from '../kube/object.ts';
import { stringAt, withoutUndefined } from '../util/fields.ts';

/** The composite that composes a resource. */
export interface ResourceOwner {
  kind: string;
  namespace: string;
  name: string;
  /** The ModelDeployment that it is, or is a replica of. */
  deployment?: string;
}

const ownerKeys: readonly string[] = [
  label.ownerKind,
  label.ownerNamespace,
  label.ownerName,
  label.deployment,
];

/** Only the manifest's own labels change. One in a pod template would restart the pods. */
export function withOwner(
  manifest: KubeObject,
  { kind, namespace, name, deployment }: ResourceOwner,
): KubeObject {
  const labels: Labels = {
    ...manifest.metadata.labels,
    [label.ownerKind]: kind,
    [label.ownerNamespace]: namespace,
    [label.ownerName]: fitName(name, labelValue),
    ...(deployment !== undefined && { [label.deployment]: fitName(deployment, labelValue) }),
  };
  return { ...manifest, metadata: { ...manifest.metadata, labels } };
}

export function hasOwner(manifest: unknown): boolean {
  return stringAt(manifest, 'metadata', 'labels', label.ownerKind) !== undefined;
}

/** The manifest as it was before `withOwner`, for fingerprints that must be the same with the labels and without. */
export function withoutOwner(manifest: KubeObject): KubeObject {
  if (!hasOwner(manifest)) return manifest;
  const others = Object.entries(manifest.metadata.labels ?? {}).filter(([key]) => !ownerKeys.includes(key));
  const labels = others.length > 0 ? Object.fromEntries(others) : undefined;
  return { ...manifest, metadata: withoutUndefined({ ...manifest.metadata, labels }) };
}
