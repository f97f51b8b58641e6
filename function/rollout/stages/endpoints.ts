import { canServe } from '../availability.ts';
import { endpointProblem, withEndpoint } from '../endpoint.ts';
import type { StageFunction } from '../pass.ts';
import { aggregateReplicas } from '../replica.ts';

/** Gives each replica that serves an endpoint, and holds until they all work. */
export const endpoints: StageFunction = ({ owner, dependencies }, plan) => {
  const replicas = plan.replicas.map((replica) => withEndpoint(owner, dependencies, replica));
  const serving = replicas.filter((replica) => canServe(replica) && !replica.retirement);
  return { replicas, hold: aggregateReplicas(serving, endpointProblem) };
};
