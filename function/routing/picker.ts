import { annotation } from '../api/labels.ts';
import { labelValue, serviceName, subdomain } from '../kube/names.ts';
import { sha256 } from '../util/digest.ts';
import type { Fields } from '../util/fields.ts';
import { keys } from '../workloads/keys.ts';
import { pickerName } from '../workloads/names.ts';
import { type Identity, keptName, type KeyedManifest, type Replica } from '../workloads/replica.ts';
import { pickerConfig } from './picker-config.ts';

export const poolGroup = 'inference.networking.k8s.io';
export const pickerPort = 9002;
const healthPort = 9003;
const image = 'ghcr.io/llm-d/llm-d-router-endpoint-picker:v0.9.0';
const rbacGroup = 'rbac.authorization.k8s.io';
const configFolder = '/config';
const configFile = 'epp-config.yaml';

export function pickerServiceName(replica: Replica): string {
  return keptName(replica, keys.pickerService, 'Service', pickerName(replica.name, serviceName));
}

function pickerIdentity(replica: Replica, key: string, kind: string, namespace: string): Identity {
  return { name: keptName(replica, key, kind, pickerName(replica.name, subdomain)), namespace };
}

function permissions(replica: Replica, account: Identity): KeyedManifest[] {
  const apiVersion = `${rbacGroup}/v1`;
  const role = pickerIdentity(replica, keys.pickerRole, 'Role', account.namespace);
  const rules = [
    ['', 'pods'],
    [poolGroup, 'inferencepools'],
    ['inference.networking.x-k8s.io', 'inferenceobjectives'],
  ].map(([group, resource]) => ({
    apiGroups: [group],
    resources: [resource],
    verbs: ['get', 'watch', 'list'],
  }));
  const binding = {
    apiVersion,
    kind: 'RoleBinding',
    metadata: pickerIdentity(replica, keys.pickerRoleBinding, 'RoleBinding', account.namespace),
    roleRef: { apiGroup: rbacGroup, kind: 'Role', name: role.name },
    subjects: [{ kind: 'ServiceAccount', ...account }],
  };
  return [
    [keys.pickerServiceAccount, { apiVersion: 'v1', kind: 'ServiceAccount', metadata: account }],
    [keys.pickerRole, { apiVersion, kind: 'Role', metadata: role, rules }],
    [keys.pickerRoleBinding, binding],
  ];
}

function container(pool: Identity): Fields {
  return {
    name: 'epp',
    image,
    args: [
      `--pool-name=${pool.name}`,
      `--pool-namespace=${pool.namespace}`,
      `--pool-group=${poolGroup}`,
      `--config-file=${configFolder}/${configFile}`,
      `--grpc-port=${pickerPort}`,
    ],
    ports: [
      { name: 'grpc', containerPort: pickerPort },
      { name: 'grpc-health', containerPort: healthPort },
    ],
    volumeMounts: [{ name: 'config', mountPath: configFolder }],
  };
}

/** The endpoint picker, which the Gateway asks which pod of the pool should take each request. */
export function pickerManifests(replica: Replica, pool: Identity): KeyedManifest[] {
  const { namespace } = pool;
  const account = pickerIdentity(replica, keys.pickerServiceAccount, 'ServiceAccount', namespace);
  const labels = { app: pickerName(replica.name, labelValue) };
  const config = pickerConfig(replica.spec);
  const configMap = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: pickerIdentity(replica, keys.pickerConfig, 'ConfigMap', namespace),
    data: { [configFile]: config },
  };
  const deployment = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: pickerIdentity(replica, keys.picker, 'Deployment', namespace),
    spec: {
      replicas: 1,
      selector: { matchLabels: labels },
      template: {
        // The picker reads its file once, so a new checksum restarts it.
        metadata: { labels, annotations: { [annotation.pickerConfigChecksum]: sha256(config) } },
        spec: {
          serviceAccountName: account.name,
          containers: [container(pool)],
          volumes: [{ name: 'config', configMap: { name: configMap.metadata.name } }],
        },
      },
    },
  };
  const service = {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: pickerServiceName(replica), namespace },
    spec: {
      selector: labels,
      ports: [{ name: 'grpc-ext-proc', port: pickerPort, targetPort: pickerPort, appProtocol: 'http2' }],
    },
  };
  return [
    [keys.picker, deployment],
    [keys.pickerConfig, configMap],
    [keys.pickerService, service],
    ...permissions(replica, account),
  ];
}
