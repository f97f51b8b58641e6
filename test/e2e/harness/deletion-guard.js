/** An InferenceCluster's deletion guard, which is a Crossplane ClusterUsage. Each function takes a story. */
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../stack/eventually.js';
import { controlPlane } from './servers.js';
import { skipTimers } from './time.js';

const kind = 'InferenceCluster';
/** Crossplane replays a deletion two seconds after the guard goes, and nothing shows that it has chosen not to. */
const replayMilliseconds = 4000;

export async function expectDeletionRefused(fleet, name) {
  skipTimers(fleet, kind);
  await fleet.eventually(() =>
    expect(fleet.one(kind, name).metadata.labels).toHaveProperty(['crossplane.io/in-use']),
  );
  await expect(fleet.delete({ kind, name })).rejects.toThrow(
    'ModelReplicas are scheduled to this InferenceCluster',
  );
}

/** Waits for the guard to go with the last replica, and checks that a refused deletion has not happened since. */
export async function expectDeletionForgotten(fleet, name) {
  await eventually(async () => {
    const guarded = (await controlPlane.list({ kind: 'ClusterUsage' })).map(
      ({ spec }) => spec.of.resourceRef.name,
    );
    expect(guarded).not.toContain(fleet.scope.name(name));
  });
  await sleep(replayMilliseconds);
  const { metadata } = await controlPlane.get(fleet.refTo({ kind, name }));
  expect(metadata.annotations).toHaveProperty(['usage.crossplane.io/deletion-attempt-with-policy']);
  expect(metadata.deletionTimestamp).toBeUndefined();
}
