import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cluster, deployment, gpuClass } from '../../support/manifests.js';
import { chat, conditions, healthyDeployment, healthyReplica, messageOf } from '../../support/world.js';
import { expectDeletionRefused } from '../harness/deletion-guard.js';
import { plainCluster } from '../harness/fleets.js';
import { controlPlane, stackFolder, workload } from '../harness/servers.js';
import { story } from '../harness/story.js';
import { podIds, readyImages, seenIn } from '../harness/truth.js';
import { eventually } from '../stack/eventually.js';

story('a tenant goes from kubectl apply to kubectl wait', async (fleet) => {
  await fleet.start(gpuClass(), cluster('east'));
  const moments = fleet.startRecording();
  const file = join(stackFolder, `${fleet.scope.id}.json`);
  writeFileSync(file, JSON.stringify(fleet.scope.outward(deployment())));
  await fleet.kubectl('team', 'apply', '--filename', file);
  await fleet.kubectl('team', 'wait', 'md/chat', '--for=condition=Ready', '--timeout=4m');

  expect(readyImages(fleet)).toEqual(['engine:v1']);
  expect(conditions(await fleet.ready('ModelDeployment', 'chat'))).toEqual(healthyDeployment);
  expect(conditions(fleet.one('ModelReplica'))).toEqual(healthyReplica);
  await fleet.ready('ModelEndpoint');
  expect(await fleet.kubectl('team', 'get', 'md', 'chat')).toMatch(/chat +True .*AllReplicasReady/);
  // Objects are applied in any order, and none of those races is worth waking a person for.
  const stalls = seenIn(moments(), (moment) =>
    moment
      .all('ModelReplica')
      .flatMap(({ status }) =>
        (status?.conditions ?? [])
          .filter(({ type, status }) => type === 'Stalled' && status === 'True')
          .map(({ message }) => message),
      ),
  );
  expect(stalls).toEqual([]);
});

story(
  'deletion leaves nothing behind but the namespace, and a cluster waits for its replicas',
  async (fleet) => {
    await fleet.start(gpuClass(), cluster('east'), deployment());
    const east = { kind: 'InferenceCluster', name: 'east' };
    const namespace = await fleet.namespace('team');
    const everything = async (client, skipped) => {
      const types = (await client.types()).filter(
        ({ namespaced, kind }) => namespaced && !skipped.test(kind),
      );
      const lists = await Promise.all(types.map((type) => client.list({ ...type, namespace })));
      return lists.flatMap((items, index) =>
        items.map(({ metadata }) => `${types[index].kind} ${metadata.name}`),
      );
    };
    const unlistable = /Event|Review|^Binding/;
    expect(await everything(workload, unlistable)).toContainEqual(expect.stringMatching(/^InferencePool /));

    await expectDeletionRefused(fleet, 'east');
    await fleet.kubectl('team', 'delete', 'md', 'chat', '--timeout=4m');
    await eventually(async () => expect(await everything(workload, unlistable)).toEqual([]));
    await eventually(async () =>
      expect(await everything(controlPlane, unlistable)).toEqual([
        'RoleBinding function-model-serving:tenant',
      ]),
    );
    expect((await workload.get({ kind: 'Namespace', name: namespace })).status.phase).toBe('Active');

    await eventually(() => fleet.delete(east));
    await eventually(async () => {
      const lists = ['InferenceCluster', 'ClusterProviderConfig', 'ClusterUsage', 'Object'].map((kind) =>
        controlPlane.list({ kind }),
      );
      const names = (await Promise.all(lists)).flat().map(({ metadata }) => metadata.name);
      expect(names.filter((name) => name.startsWith(fleet.scope.id))).toEqual([]);
    });
  },
);

story('kubectl scale goes up and to zero', async (fleet) => {
  await fleet.start(
    gpuClass(),
    plainCluster('east'),
    deployment({ spec: { strategy: { drainSeconds: 1 } } }),
  );
  const [first] = podIds(fleet);

  await fleet.kubectl('team', 'scale', 'md/chat', '--replicas=3');
  const scaled = await fleet.ready('ModelDeployment', 'chat');
  expect(scaled.status.replicas).toEqual({ total: 3, ready: 3, serving: 3, updated: 3 });
  expect(readyImages(fleet)).toHaveLength(3);
  expect(podIds(fleet)).toContain(first);
  const scale = await fleet.kubectl('team', 'get', 'md/chat', '--subresource=scale', '--output=json');
  expect(JSON.parse(scale).status.replicas).toBe(3);

  await fleet.kubectl('team', 'scale', 'md/chat', '--replicas=0');
  await fleet.until('ModelDeployment', 'chat', (seen) => {
    expect(conditions(seen)).toMatchObject({ Ready: 'True', ReplicasServing: 'False/ScaledToZero' });
    expect(seen.status.replicas).toEqual({ total: 0, ready: 0, serving: 0, updated: 0 });
    expect(['Pod', 'ModelReplica', 'ModelEndpoint'].flatMap((kind) => fleet.all(kind))).toEqual([]);
  });
});

story('a mistyped selector restarts nothing', async (fleet) => {
  await fleet.start(gpuClass(), plainCluster('east'), deployment());
  const before = podIds(fleet);
  const moments = fleet.startRecording();

  for (const [mistake, reason] of [
    [{ cel: 'device.capacity["gpu.example.com"' }, 'InvalidNodeSelector'],
    [{ cel: 'device.driver == "gpu.exmaple.com"' }, 'InsufficientCapacity'],
    [{ template: { clusterSelector: { matchLabels: { region: 'eruope' } } } }, 'NoClusters'],
  ]) {
    await fleet.apply(deployment(mistake));
    await fleet.until(chat.kind, chat.name, (seen) => {
      expect(conditions(seen)).toMatchObject({
        Ready: 'False',
        ReplicasScheduled: `False/${reason}`,
        ReplicasServing: 'True/Serving',
      });
      expect(messageOf(seen, 'ReplicasScheduled')).not.toBe('');
    });
  }
  await fleet.start(deployment());
  expect(seenIn(moments(), (moment) => podIds(moment).join())).toEqual([before.join()]);
});
