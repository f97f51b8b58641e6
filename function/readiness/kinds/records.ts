import { conditionOf, quote } from '../../kube/condition.ts';
import { someCondition, statusIs, whenever } from '../query.ts';
import type { Rule, Verdict } from '../verdict.ts';

/** As a rule's group: the kind in any group that has no rule of its own for it. */
export const anyGroup = '*';

/** By group, the kinds that are ready by existing. */
const kindsByGroup: Readonly<Record<string, readonly string[]>> = {
  '': [
    'ConfigMap',
    'Endpoints',
    'LimitRange',
    'Namespace',
    'PodTemplate',
    'ResourceQuota',
    'Secret',
    'ServiceAccount',
  ],
  'admissionregistration.k8s.io': [
    'MutatingAdmissionPolicy',
    'MutatingAdmissionPolicyBinding',
    'MutatingWebhookConfiguration',
    'ValidatingAdmissionPolicy',
    'ValidatingAdmissionPolicyBinding',
    'ValidatingWebhookConfiguration',
  ],
  'apiextensions.crossplane.io': ['Composition', 'EnvironmentConfig'],
  'coordination.k8s.io': ['Lease'],
  'discovery.k8s.io': ['EndpointSlice'],
  'gateway.networking.k8s.io': ['ReferenceGrant'],
  'monitoring.coreos.com': ['PodMonitor', 'PrometheusRule', 'ServiceMonitor'],
  'networking.k8s.io': ['IngressClass', 'NetworkPolicy'],
  'node.k8s.io': ['RuntimeClass'],
  'pkg.crossplane.io': ['DeploymentRuntimeConfig', 'ImageConfig'],
  policy: ['PodDisruptionBudget'],
  'rbac.authorization.k8s.io': ['ClusterRole', 'ClusterRoleBinding', 'Role', 'RoleBinding'],
  'resource.k8s.io': ['DeviceClass', 'ResourceClaimTemplate'],
  'scheduling.k8s.io': ['PriorityClass'],
  'snapshot.storage.k8s.io': ['VolumeSnapshotClass'],
  'storage.k8s.io': ['CSIDriver', 'StorageClass', 'VolumeAttributesClass'],
};

const exists: Verdict = { phase: 'ready', serving: true, message: '' };

function record(group: string, kind: string): Rule {
  return { group, kind, role: 'record', query: 'true', judge: () => exists };
}

/** Every provider has its own group. A few check their credentials, and say so in `Ready`. */
function providerConfig(kind: string): Rule {
  return {
    ...record(anyGroup, kind),
    query: whenever('has(object.status)', `!${someCondition('object.status', ['Ready'], statusIs('False'))}`),
    judge(object) {
      const ready = conditionOf(object, 'Ready');
      return ready?.status === 'False'
        ? { phase: 'starting', serving: false, message: quote(ready) }
        : exists;
    },
  };
}

export const records: readonly Rule[] = [
  ...Object.entries(kindsByGroup).flatMap(([group, kinds]) => kinds.map((kind) => record(group, kind))),
  ...['ClusterProviderConfig', 'ProviderConfig'].map(providerConfig),
];
