/** Finds the names, ports and mounts in a user's pod template that clash with those that we add. */
import { allContainers, isEngine, type PodSpec } from '../api/pod-template.ts';
import type { Container } from '../api/pod/container.ts';
import { decodeSidecarName, type PodContext, portBehindSidecar } from './engine-container.ts';
import { serves, servingPort } from './engine-flags.ts';
import { cachePath, cacheVolume, resolvedPath } from './engine-volumes.ts';

function cacheCollisions(container: Container): string[] {
  return (container.volumeMounts ?? []).flatMap((mount) => {
    if (isEngine(container) && `${resolvedPath(mount)}/`.startsWith(`${cachePath}/`)) {
      return [`mounts ${mount.name} at ${mount.mountPath}, but ${cachePath} holds the cache`];
    }
    return mount.name === cacheVolume && !mount.readOnly
      ? [`must mount ${cacheVolume} with readOnly: true`]
      : [];
  });
}

function portCollisions(container: Container, context: PodContext): string[] {
  const enginePort = portBehindSidecar(context) ?? servingPort;
  const isTaken = (port: number): boolean =>
    port === enginePort ? !isEngine(container) : port === servingPort;
  return (container.ports ?? [])
    .filter(({ containerPort, protocol }) => protocol === 'TCP' && isTaken(containerPort))
    .map(
      ({ containerPort: port }) =>
        `declares port ${port}, which ${port === enginePort ? 'the engine' : decodeSidecarName} listens on`,
    );
}

/** Where a member's containers get in the way of what is added to an engine's pod. */
export function engineCollisions(spec: PodSpec, context: PodContext): string[] {
  const hasSidecar = portBehindSidecar(context) !== undefined;
  return allContainers(spec).flatMap((container) =>
    [
      ...(hasSidecar && container.name === decodeSidecarName ? ['has a reserved name'] : []),
      ...(context.replica.spec.modelCacheRef ? cacheCollisions(container) : []),
      ...(serves(context.member) ? portCollisions(container, context) : []),
    ].map((problem) => `container ${container.name} ${problem}`),
  );
}
