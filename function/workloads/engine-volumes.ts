import { posix } from 'node:path';
import type { Member } from '../api/model-replica.ts';
import type { VolumeMount } from '../api/pod/volume.ts';
import type { Fields } from '../util/fields.ts';
import type { PodContext } from './engine-container.ts';
import { engineContainerOf, serves } from './engine-flags.ts';
import { mountedClaimName } from './names.ts';

export const cacheVolume = 'model-cache';
export const cachePath = '/mnt/models';
const sharedMemory = { name: 'dshm', mountPath: '/dev/shm' };

type Volume = Fields & { name: string };

/** A mount's path as the container runtime reads it: `/dev//shm/` is `/dev/shm`. */
export function resolvedPath({ mountPath }: VolumeMount): string {
  return posix.resolve('/', mountPath);
}

function bringsSharedMemory(member: Member): boolean {
  const mounts = engineContainerOf(member)?.volumeMounts ?? [];
  return mounts.some((mount) => resolvedPath(mount) === sharedMemory.mountPath);
}

/** The volumes that a member's pods get besides the user's. */
export function addedVolumes({ replica, engine, member }: PodContext): Volume[] {
  const inMemory = (name: string): Volume => ({ name, emptyDir: { medium: 'Memory' } });
  const cache = replica.spec.modelCacheRef;
  return [
    bringsSharedMemory(member) ? undefined : inMemory(sharedMemory.name),
    cache && {
      name: cacheVolume,
      persistentVolumeClaim: { claimName: mountedClaimName(replica.namespace, cache) },
    },
    engine.phase && serves(member) ? inMemory('nixl-shm') : undefined,
  ].filter((volume) => volume !== undefined);
}

/** The mounts that the engine container gets besides the user's. */
export function addedMounts({ replica, member }: PodContext): VolumeMount[] {
  return [
    ...(bringsSharedMemory(member) ? [] : [sharedMemory]),
    ...(replica.spec.modelCacheRef ? [{ name: cacheVolume, mountPath: cachePath }] : []),
  ];
}
