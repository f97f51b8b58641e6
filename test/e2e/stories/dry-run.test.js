import { digest } from '../../../function/util/digest.ts';
import { caseNames, desiredIn, simulate } from '../../recorded/cases.js';
import { controlPlane, stackFolder, testTimeout } from '../harness/servers.js';
import { clientFor } from '../stack/credentials.js';
import { ports, startCluster } from '../stack/kubernetes.js';
import { crdFolder, namespaceNamed } from '../stack/manifests.js';
import { Programs } from '../stack/programs.js';
import { grantWorkloadRole, routingCrds } from '../stack/workload-cluster.js';

const programs = new Programs(stackFolder);
const crossplane = clientFor(stackFolder, ports.controlPlane, 'crossplane');
/** The shared cluster has the newest CRDs and LeaderWorkerSet's webhooks. The spare has the oldest CRDs. */
const clusters = [ports.workload, ports.spare].map((port) => ({
  admin: clientFor(stackFolder, port, 'admin'),
  provider: clientFor(stackFolder, port, 'provider'),
}));
const namespacedKinds = ['ModelDeployment', 'ModelReplica', 'ModelEndpoint', 'ModelService', 'ModelCache'];
const accepted = new Set();

beforeAll(async () => {
  const spare = await startCluster(programs, 'spare', ports.spare);
  await spare.install(
    ...[...routingCrds, 'lws-v0.8.0', 'grove-v0.1.0-alpha.6'].map((name) => crdFolder(name)),
  );
  await grantWorkloadRole(stackFolder, ports.spare);
}, testTimeout);

afterAll(() => programs.killAll());

async function dryRun(admin, author, manifest) {
  const once = async (client, object, query) => {
    const key = digest([client.access.server, object, query ?? null]);
    if (!accepted.has(key)) await client.apply(object, query);
    accepted.add(key);
  };
  const { namespace } = manifest.metadata;
  if (namespace) await once(admin, namespaceNamed(namespace));
  // A binding is checked against its role, which must therefore exist.
  await once(author, manifest, manifest.kind === 'Role' ? undefined : { dryRun: 'All' });
}

/** Only `spec.replicas` is ours, so it is tried on a group such as Grove would have made. */
async function provideScalingGroup(admin, group) {
  await admin.apply(namespaceNamed(group.metadata.namespace));
  await admin.apply({ ...group, spec: { cliqueNames: ['leader', 'worker'] } }, { fieldManager: 'grove' });
}

test.each(caseNames)(
  'all that is composed for %s passes a server-side dry run under the shipped roles',
  async (caseName) => {
    const sim = simulate(caseName);
    const composed = Object.values(desiredIn(sim, namespacedKinds));
    expect(sim.list('ModelDeployment')).not.toEqual([]);

    const remote = [];
    for (const resource of composed) {
      // Crossplane would supply these.
      const metadata = { name: 'composed', namespace: 'default', ...resource.metadata };
      await dryRun(controlPlane, crossplane, { ...resource, metadata });
      if (resource.kind === 'Object') remote.push(resource.spec.forProvider.manifest);
    }
    for (const manifest of remote.sort((a, b) => (b.kind === 'Role') - (a.kind === 'Role'))) {
      for (const { admin, provider } of clusters) {
        if (manifest.kind === 'PodCliqueScalingGroup') await provideScalingGroup(admin, manifest);
        await dryRun(admin, provider, manifest);
      }
    }
  },
  testTimeout,
);
