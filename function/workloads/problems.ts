/** Checks a replica's engines before any manifest is built from them. */
import type { Engine } from '../api/model-replica.ts';
import { engineCollisions } from './engine-collisions.ts';
import type { PodContext } from './engine-container.ts';
import { decodePort, servingPort } from './engine-flags.ts';
import { addedVolumes } from './engine-volumes.ts';
import { podSpecProblems } from './pod-problems.ts';
import type { Replica } from './replica.ts';

function memberProblem(context: PodContext): string | undefined {
  const { engine, member } = context;
  const { spec } = member.template;
  if (!spec) return `Engine ${engine.name} has no template.spec on its ${member.role} member`;
  const added = addedVolumes(context).map(({ name }) => name);
  const [problem] = [...podSpecProblems(spec, added), ...engineCollisions(spec, context)];
  return problem && `Engine ${engine.name}, ${member.role} member: ${problem}`;
}

function decodePortProblem(engine: Engine): string | undefined {
  if (engine.phase !== 'Decode') return undefined;
  const port = decodePort(engine);
  if (port === undefined) {
    return `Engine ${engine.name} must give --port a literal port number, since its sidecar is told where to forward requests`;
  }
  if (port === servingPort) {
    return `Engine ${engine.name} must not use --port ${servingPort}, which its sidecar listens on`;
  }
  return undefined;
}

/** Why a replica that passed its schema still can't be run on its cluster. */
export function findProblem(replica: Replica): string | undefined {
  const { spec, cluster } = replica;
  if (spec.serving?.mode === 'PrefillDecode' && cluster.routing.backend === 'Service') {
    return `PrefillDecode serving needs the endpoint picker: set spec.routing.backend to InferencePool on InferenceCluster ${spec.clusterName}`;
  }
  return engineProblem(replica);
}

/** The part of that which lies in the pod templates, whatever the cluster. */
export function engineProblem(replica: Replica): string | undefined {
  return replica.spec.engines
    .flatMap((engine) => [
      decodePortProblem(engine),
      ...engine.members.map((member) => memberProblem({ replica, engine, member })),
    ])
    .find((problem) => problem !== undefined);
}
