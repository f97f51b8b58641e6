import { deployment, gpuClass } from '../../support/manifests.js';
import { messageOf } from '../../support/world.js';
import { plainCluster } from '../harness/fleets.js';
import { Guide } from '../harness/guide.js';
import { controlPlane, workload } from '../harness/servers.js';
import { story } from '../harness/story.js';
import { podIds } from '../harness/truth.js';
import { ignoring } from '../stack/client.js';
import { eventually } from '../stack/eventually.js';

const usage = { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'ProviderConfigUsage' };

/**
 * Many replicas make the provider slower than Kubernetes, which empties the namespace. With one replica, a cluster
 * that doesn't answer until then does the same, every time.
 */
async function deleteNamespaceAheadOfProvider(fleet) {
  await fleet.start(gpuClass(), plainCluster('east'), deployment());
  const name = await fleet.namespace('team');
  await fleet.sites.get('east').setReachable(false);
  await controlPlane.delete({ kind: 'Namespace', name });
  await eventually(async () =>
    expect((await controlPlane.get({ kind: 'Namespace', name })).status.conditions).toContainEqual(
      expect.objectContaining({ type: 'NamespaceFinalizersRemaining', status: 'True' }),
    ),
  );
  return name;
}

async function reconnect(fleet) {
  await fleet.sites.get('east').setReachable(true);
  await fleet.pollProvider();
}

async function untilNothingIsLeft(fleet, namespace) {
  await eventually(() =>
    expect(controlPlane.get({ kind: 'Namespace', name: namespace })).rejects.toMatchObject({ code: 404 }),
  );
  for (const kind of ['Pod', 'Deployment', 'ResourceClaimTemplate', 'Service', 'HTTPRoute'])
    await eventually(async () => expect(await workload.list({ kind, namespace })).toEqual([]));
  expect((await workload.get({ kind: 'Namespace', name: namespace })).status.phase).toBe('Active');
}

story('a namespace is deleted with its models, and leaves no pods', async (fleet) => {
  const namespace = await deleteNamespaceAheadOfProvider(fleet);
  await reconnect(fleet);
  await untilNothingIsLeft(fleet, namespace);
});

story('the troubleshooting guide frees a namespace whose Objects have lost their usages', async (fleet) => {
  const namespace = await deleteNamespaceAheadOfProvider(fleet);
  // This is what Kubernetes does where the shipped admission policy is not installed. A provider that guards its
  // usages with a finalizer would not get stuck, so that goes too.
  for (const { metadata } of await controlPlane.list({ ...usage, namespace })) {
    await controlPlane.delete({ ...usage, metadata }).catch(ignoring(404));
    await controlPlane.patch({ ...usage, metadata }, { metadata: { finalizers: null } }).catch(ignoring(404));
  }
  await reconnect(fleet);
  await fleet.eventually(() => {
    const engine = fleet.all('Object').find(({ spec }) => spec.forProvider.manifest.kind === 'Deployment');
    expect(messageOf(engine, 'Synced')).toMatch(
      /cannot apply ProviderConfigUsage.*because it is being terminated/,
    );
  });
  expect(podIds(fleet)).toHaveLength(1);

  await new Guide(fleet, 'docs/guides/troubleshooting.md').follow('A namespace stays Terminating');
  await untilNothingIsLeft(fleet, namespace);
});
