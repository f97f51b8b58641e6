import { cache, cachedDeployment, claimOf, secret, weights as cacheRef } from '../../support/caches.js';
import { gpuClass } from '../../support/manifests.js';
import { conditions, messageOf } from '../../support/world.js';
import { plainCluster } from '../harness/fleets.js';
import { controlPlane, workload } from '../harness/servers.js';
import { story } from '../harness/story.js';
import { settle, skipTimers } from '../harness/time.js';
import { enginePods, podIds, seenIn } from '../harness/truth.js';

const isDownload = (pod) => 'batch.kubernetes.io/job-name' in (pod.metadata.labels ?? {});
const downloads = (view) => view.all('Pod').filter(isDownload);

const cached = cachedDeployment();

async function startCluster(fleet) {
  const namespace = await fleet.namespace('team');
  for (const kind of ['Job', 'PersistentVolumeClaim', 'Secret'])
    await fleet.follow(workload, { kind, namespace });
  await fleet.start(gpuClass(), plainCluster('east', { storageClassName: 'shared' }));
  skipTimers(fleet, 'ModelCache', 'ModelDeployment');
  return namespace;
}

function artifact(fleet, expected, check = () => {}) {
  return fleet.until(cacheRef.kind, cacheRef.name, (seen) => {
    expect(conditions(seen).ArtifactReady).toBe(expected);
    check(seen);
  });
}

/** Provider 1.2 deletes with no propagation policy, under which a plain Job would orphan its pods. */
function downloadsGone(fleet) {
  return fleet.eventually(() => expect([...fleet.all('Job'), ...downloads(fleet)]).toEqual([]));
}

story(
  'no engine starts before its model weights, and none restarts when the cache is deleted',
  async (fleet) => {
    await startCluster(fleet);
    fleet.storage.pause(true);
    const finishDownload = fleet.kubelet.keep('ready', isDownload);
    await fleet.apply(cache(), cached);
    const moments = fleet.startRecording();
    await artifact(fleet, 'Unknown/Hydrating', (seen) => {
      expect(messageOf(seen, 'ArtifactReady')).toContain('is not bound yet');
      expect(downloads(fleet)).toHaveLength(1);
    });

    fleet.storage.pause(false);
    await artifact(fleet, 'Unknown/Hydrating', (seen) =>
      expect(messageOf(seen, 'ArtifactReady')).toContain('it has an active pod'),
    );
    await fleet.until('ModelDeployment', 'chat', (seen) =>
      expect(Object.values(conditions(seen))).toContain('False/WaitingForCache'),
    );
    expect(seenIn(moments(), enginePods)).toEqual([]);

    finishDownload();
    await downloadsGone(fleet);
    await fleet.ready('ModelDeployment', 'chat');
    const staged = await fleet.ready(cacheRef.kind, cacheRef.name);
    expect(staged.status.clusters).toMatchObject([
      { name: 'east', phase: 'Ready', lastSuccessful: { repo: 'org/model' } },
    ]);
    expect(seenIn(moments(), (moment) => downloads(moment).map(({ metadata }) => metadata.uid))).toHaveLength(
      1,
    );
    expect(enginePods(fleet).map(claimOf)).toEqual([fleet.one('PersistentVolumeClaim').metadata.name]);

    const before = podIds(fleet);
    const afterDeletion = fleet.startRecording();
    await fleet.delete(cacheRef);
    await fleet.until('ModelDeployment', 'chat', (seen) => {
      expect(conditions(seen).ModelCacheResolved).toMatch(/^False/);
      expect(conditions(seen).ReplicasServing).toBe('True/Serving');
      expect(fleet.one('PersistentVolumeClaim').metadata.deletionTimestamp).toBeDefined();
    });
    await fleet.ready('ModelReplica');
    expect(seenIn(afterDeletion(), (moment) => podIds(moment).join())).toEqual([before.join()]);
  },
);

story(
  'a missing token and a failed download are named, a retry succeeds, and the token shows nowhere',
  async (fleet) => {
    const namespace = await startCluster(fleet);
    await fleet.follow(controlPlane, { kind: 'Event', namespace });
    const stopFailing = fleet.kubelet.keep('failed', isDownload);
    await fleet.apply(cache({ authSecret: { name: 'hf' } }));
    expect(messageOf(await artifact(fleet, 'False/AuthSecretMissing'), 'ArtifactReady')).toContain(
      'Secret team/hf',
    );

    const token = 'made-up-token';
    await fleet.apply(secret({ HF_TOKEN: token }));
    await artifact(fleet, 'False/Failed', (seen) =>
      expect(messageOf(seen, 'ArtifactReady')).toContain('backoff limit'),
    );
    expect(fleet.one('Secret').data).toEqual({ HF_TOKEN: btoa(token) });
    expect(downloads(fleet).map(({ status }) => status.phase)).toEqual(Array(4).fill('Failed'));

    stopFailing();
    await fleet.patch(cacheRef, { metadata: { annotations: { 'modelplane.ai/retry': '1' } } });
    await artifact(fleet, 'True/Staged');
    await downloadsGone(fleet);
    await fleet.eventually(() => expect(fleet.all('Secret')).toEqual([]));
    const shown = fleet.changes.map(({ object }) => JSON.stringify([object.status, object.message]));
    expect(shown.filter((text) => text.includes(token) || text.includes(btoa(token)))).toEqual([]);
  },
);

story(
  'a new revision is downloaded while the old model weights stay, and they go once no engine reads them',
  async (fleet) => {
    await startCluster(fleet);
    await fleet.start(cache());
    await fleet.start(cached);
    await settle(fleet);
    const [oldClaim] = enginePods(fleet).map(claimOf);
    const moments = fleet.startRecording();

    await fleet.start(cache({ revision: 'v2' }));
    await fleet.until('ModelDeployment', 'chat', (seen) => {
      const { name } = fleet.one('PersistentVolumeClaim').metadata;
      expect(name).not.toBe(oldClaim);
      expect(enginePods(fleet).map(claimOf)).toEqual([name]);
      expect(conditions(seen).Ready).toBe('True');
    });
    const readWhileGoing = (moment) =>
      enginePods(moment)
        .map(claimOf)
        .filter((name) => moment.one('PersistentVolumeClaim', name).metadata.deletionTimestamp);
    expect(seenIn(moments(), readWhileGoing)).toEqual([]);
    expect(seenIn(moments(), (moment) => conditions(moment.one('ModelDeployment')).ReplicasServing)).toEqual([
      'True/Serving',
    ]);
  },
);
