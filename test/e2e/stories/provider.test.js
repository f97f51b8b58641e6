import { oldestSyncFailureCases, syncFailureCases } from '../../readiness/sync-failure-cases.js';
import { cluster } from '../../support/manifests.js';
import { conditionOn } from '../../support/world.js';
import { stackVersions } from '../../tools/install.js';
import { controlPlane, workload } from '../harness/servers.js';
import { story } from '../harness/story.js';
import { Client } from '../stack/client.js';
import { eventually } from '../stack/eventually.js';
import { binding, namespaceNamed } from '../stack/manifests.js';

const apiVersion = 'kubernetes.m.crossplane.io/v1alpha1';

const inSync = 'Synced is True';
const expectedCases = {
  current: { ...syncFailureCases, 'a missing target to update': { message: inSync } },
  oldest: { ...syncFailureCases, ...oldestSyncFailureCases },
}[stackVersions()];

/** Makes an Object with a provider config and a Secret of its own. */
async function applyObject(
  metadata,
  { kubeconfig, secret = metadata.name, config = metadata.name, manifest, policies },
) {
  const secretRef = { ...metadata, name: secret, key: 'kubeconfig' };
  await controlPlane.apply({ apiVersion: 'v1', kind: 'Secret', metadata, stringData: { kubeconfig } });
  await controlPlane.apply({
    apiVersion,
    kind: 'ProviderConfig',
    metadata,
    spec: { credentials: { source: 'Secret', secretRef } },
  });
  const providerConfigRef = { kind: 'ProviderConfig', name: config };
  await controlPlane.apply({
    apiVersion,
    kind: 'Object',
    metadata,
    spec: { forProvider: { manifest }, providerConfigRef, managementPolicies: policies },
  });
}

story('the provider words each failure as recorded', async (fleet) => {
  const namespace = await fleet.namespace('team');
  const { client } = await fleet.site(cluster('east'));
  const closed = await fleet.site(cluster('west'));
  await closed.setReachable(false);
  const kubeconfigWith = (changes) => new Client({ ...client.access, ...changes }).kubeconfig;
  const sample = (kind, fields) => ({
    apiVersion: 'v1',
    kind,
    metadata: { name: 'sample', namespace },
    ...fields,
  });
  const frozen = (value) =>
    sample('ConfigMap', { metadata: { name: 'frozen', namespace }, immutable: true, data: { value } });
  const pod = sample('Pod', { spec: { containers: [{ name: 'main', image: 'sample' }] } });
  for (const manifest of [namespaceNamed(namespace), frozen('old'), pod]) await workload.apply(manifest);
  const roleBinding = binding('sample', { kind: 'User', name: 'picker' }, namespace);
  roleBinding.roleRef.kind = 'Role';

  const provocations = Object.entries({
    'an unreachable cluster': { kubeconfig: closed.client.kubeconfig },
    'an untrusted certificate': { kubeconfig: kubeconfigWith({ ca: '' }) },
    'a wrong token': { kubeconfig: kubeconfigWith({ token: 'expired' }) },
    'an empty kubeconfig': { kubeconfig: '' },
    'a malformed kubeconfig': { kubeconfig: 'not a kubeconfig' },
    'a missing Secret': { secret: 'absent' },
    'a missing provider config': { config: 'absent' },
    'a kind that the role cannot read': { manifest: sample('ResourceQuota') },
    'an observed kind that the role cannot patch': { manifest: sample('Pod'), policies: ['Observe'] },
    'a rejected create': { manifest: sample('Service') },
    'an unknown field': { manifest: sample('ConfigMap', { spec: {} }) },
    'a rejected update': { manifest: frozen('new') },
    'a missing CRD': { manifest: sample('Widget', { apiVersion: 'example.com/v1' }) },
    'a missing target to observe': { policies: ['Observe'] },
    'a missing target to update': {
      manifest: sample('PodCliqueScalingGroup', { apiVersion: 'grove.io/v1alpha1', spec: { replicas: 1 } }),
      policies: ['Observe', 'Update'],
    },
    'a namespace still to come': {
      manifest: sample('ConfigMap', { metadata: { name: 'sample', namespace: 'absent' } }),
    },
    'a Role still to come': { manifest: roleBinding },
  });
  // Without Delete, an Object goes even though its cluster can't be reached.
  const usual = {
    kubeconfig: client.kubeconfig,
    manifest: sample('ConfigMap'),
    policies: ['Observe', 'Create', 'Update'],
  };
  for (const [index, [, provocation]] of provocations.entries()) {
    await applyObject({ name: `case-${index}`, namespace }, { ...usual, ...provocation });
  }

  await fleet.eventually(() => {
    const reports = provocations.map(([title], index) => {
      const { status, message } = conditionOn(fleet.one('Object', `case-${index}`), 'Synced') ?? {};
      return [title, status === 'True' ? inSync : message?.replace(/127\.0\.0\.2:\d+/g, 'SERVER')];
    });
    expect(Object.fromEntries(reports)).toEqual(
      Object.fromEntries(Object.entries(expectedCases).map(([title, { message }]) => [title, message])),
    );
  });
});

story(
  'Observe and Create make a missing namespace, and neither change nor delete one that exists',
  async (fleet) => {
    const namespace = await fleet.namespace('team');
    const { kubeconfig } = (await fleet.site(cluster('east'))).client;
    const [present, missing] = ['present', 'missing'].map((name) => namespaceNamed(fleet.scope.name(name)));
    const before = await workload.apply(present);
    for (const [name, manifest] of Object.entries({ present, missing })) {
      await applyObject({ name, namespace }, { kubeconfig, manifest, policies: ['Observe', 'Create'] });
      await eventually(() => expect(conditionOn(fleet.one('Object', name), 'Ready')?.status).toBe('True'));
      await fleet.delete({ kind: 'Object', name, namespace: 'team' });
    }
    await eventually(() => expect(fleet.all('Object')).toEqual([]));
    expect(await workload.get(present)).toEqual(before);
    expect((await workload.get(missing)).status.phase).toBe('Active');
  },
);
