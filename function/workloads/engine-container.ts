/**
 * Adds to the user's engine container what it needs in order to serve: its port, probe, variables, mounts and
 * devices.
 */
import type { Engine, Member } from '../api/model-replica.ts';
import { isEngine } from '../api/pod-template.ts';
import type { Container } from '../api/pod/container.ts';
import type { EnvVar } from '../api/pod/environment.ts';
import { type Fields, withoutUndefined } from '../util/fields.ts';
import { decodePort, flagValues, serves, servingPort } from './engine-flags.ts';
import { addedMounts, cachePath } from './engine-volumes.ts';
import type { Replica } from './replica.ts';

/** The name by which the engine container refers to its pod's claim. */
export const deviceClaim = 'devices';
export const decodeSidecarName = 'pd-sidecar';

const sidecarImage = 'ghcr.io/llm-d/llm-d-router-disagg-sidecar:v0.9.0';

/** How the other half of a prefill/decode pair reaches this pod's KV cache. */
const sideChannelEnv: EnvVar[] = [
  { name: 'VLLM_NIXL_SIDE_CHANNEL_HOST', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } },
  { name: 'VLLM_NIXL_SIDE_CHANNEL_PORT', value: '5557' },
];

export interface PodContext {
  replica: Replica;
  engine: Engine;
  member: Member;
  /** Variables that go before the user's, so that theirs can refer to them. */
  gangEnv?: readonly EnvVar[];
}

function listensOn(port: number, { ports = [], readinessProbe }: Partial<Container> = {}): Fields {
  const isDeclared = ports.some(
    ({ containerPort, protocol }) => containerPort === port && protocol === 'TCP',
  );
  return {
    ports: isDeclared ? ports : [{ containerPort: port }, ...ports],
    readinessProbe: readinessProbe ?? {
      httpGet: { path: '/health', port },
      initialDelaySeconds: 30,
      periodSeconds: 10,
      timeoutSeconds: 5,
    },
  };
}

/**
 * If the user sets one of our variables, ours is left out, because server-side apply refuses a name that appears
 * twice.
 */
function environment({ env = [] }: Container, { engine, member, gangEnv = [] }: PodContext): EnvVar[] {
  const isUnset = ({ name }: EnvVar): boolean => !env.some((variable) => variable.name === name);
  const sideChannel = engine.phase && serves(member) ? sideChannelEnv : [];
  return [...gangEnv.filter(isUnset), ...env, ...sideChannel.filter(isUnset)];
}

function argumentsOf({ command = [], args = [] }: Container, { replica, member }: PodContext): string[] {
  const namesModel = command.length > 0 || flagValues(args, '--model').length > 0;
  if (namesModel || !replica.spec.modelCacheRef || !serves(member)) return args;
  return [...args, `--model=${cachePath}`];
}

function engineContainer(container: Container, context: PodContext, port: number): Fields {
  const { member } = context;
  const args = argumentsOf(container, context);
  const env = environment(container, context);
  return withoutUndefined({
    ...container,
    // Modelplane writes an empty list on a Deployment and none on a gang.
    args: args.length > 0 || member.role === 'Standalone' ? args : undefined,
    env: env.length > 0 ? env : undefined,
    ...(serves(member) && listensOn(port, container)),
    resources: member.deviceRequests
      ? { ...container.resources, claims: [{ name: deviceClaim }] }
      : container.resources,
    volumeMounts: [...addedMounts(context), ...(container.volumeMounts ?? [])],
  });
}

/** Takes each request, has a prefill pod process its prompt, then hands it to the engine. */
function decodeSidecar(enginePort: number): Fields {
  return {
    name: decodeSidecarName,
    image: sidecarImage,
    args: ['--secure-proxy=false', '--kv-connector=nixlv2', `--vllm-port=${enginePort}`],
    ...listensOn(servingPort),
  };
}

/** Where the engine listens if the pod has a decode sidecar, and otherwise undefined. */
export function portBehindSidecar({ engine, member }: PodContext): number | undefined {
  return engine.phase === 'Decode' && serves(member) ? decodePort(engine) : undefined;
}

/** The engine goes first, which makes it the container that `kubectl logs` picks. */
export function podContainers(context: PodContext): Fields[] {
  const containers = context.member.template.spec?.containers ?? [];
  const port = portBehindSidecar(context);
  return [
    ...containers
      .filter(isEngine)
      .map((container) => engineContainer(container, context, port ?? servingPort)),
    ...(port === undefined ? [] : [decodeSidecar(port)]),
    ...containers.filter((container) => !isEngine(container)),
  ];
}
