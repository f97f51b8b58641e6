import { z } from 'zod';
import { conditionColumn, type Kind } from './kind.ts';
import { integer, observedGeneration } from './schema.ts';

/** The largest weight that Gateway API allows on a backend. */
export const maxWeight = 1_000_000;

export const modelEndpoint = {
  kind: 'ModelEndpoint',
  plural: 'modelendpoints',
  shortName: 'me',
  scope: 'Namespaced',
  description: 'An address that answers for a model: a serving replica, or something outside the fleet.',
  spec: z.object({
    url: z.string().min(1).describe('An http or https URL.'),
    weight: integer(0, maxWeight)
      .optional()
      .describe(
        'Its share among the endpoints that one entry of a ModelService selects. 1 by default; 0 takes no traffic.',
      ),
    rewritePath: z
      .string()
      .max(1024)
      .optional()
      .describe(
        "What replaces a ModelService's path prefix on the way here. Without it the path is unchanged.",
      ),
  }),
  status: z.object({
    observedGeneration,
    routing: z
      .object({
        port: integer(1, 65535).optional().describe("The Service's port."),
        hostname: z
          .string()
          .optional()
          .describe("The backend's host, if that is a name and not an IP address."),
        backendName: z.string().optional().describe('The Service that routes can send traffic to.'),
      })
      .optional()
      .describe('How routes reach this endpoint.'),
  }),
  conditionTypes: ['RoutingReady'],
  columns: [
    { name: 'URL', type: 'string', jsonPath: '.spec.url' },
    conditionColumn('REASON', 'RoutingReady', 'reason'),
  ],
} satisfies Kind;
