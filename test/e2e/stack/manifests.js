import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';

/** A path under CRD_DIR, which has other projects' CRDs. */
export function crdFolder(...parts) {
  const folder = process.env.CRD_DIR;
  if (!folder || !existsSync(folder))
    throw new Error('Set CRD_DIR to the folder of CRDs: see docs/contributing/real-stack.md');
  return join(folder, ...parts);
}

export const checkout = join(import.meta.dirname, '../../..');

/** A path under package/, in this checkout or in the folder of a built release. */
export function packagePath(path, root = checkout) {
  return join(root, 'package', path);
}

/** The documents in a YAML file, or in all of those under a folder. */
export function readManifests(path) {
  if (statSync(path).isDirectory())
    return readdirSync(path).flatMap((name) => readManifests(join(path, name)));
  if (!path.endsWith('.yaml')) return [];
  return parseAllDocuments(readFileSync(path, 'utf8')).flatMap((document) => document.toJS() ?? []);
}

export function namespaceNamed(name) {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name } };
}

export const rbacVersion = 'rbac.authorization.k8s.io/v1';

/** Grants a ClusterRole, everywhere or in one namespace. */
export function binding(role, subject, namespace) {
  return {
    apiVersion: rbacVersion,
    kind: namespace ? 'RoleBinding' : 'ClusterRoleBinding',
    metadata: { name: role, namespace },
    roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: role },
    subjects: [subject],
  };
}

/** Points a webhook configuration at a local port, in place of its Service. */
export function servedAt(port, ca, configuration) {
  const webhooks = configuration.webhooks.map((webhook) => ({
    ...webhook,
    clientConfig: {
      url: `https://127.0.0.1:${port}${webhook.clientConfig.service.path}`,
      caBundle: btoa(ca),
    },
  }));
  return { ...configuration, webhooks };
}
