import { z } from 'zod';
import { subdomain } from '../kube/names.ts';
import { gatewayReference } from './gateway-reference.ts';
import type { StepInput } from './input.ts';
import { integer, text } from './schema.ts';

const hostname = text(1, 253).regex(
  /^(\*\.)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/,
  'must be a host name',
);

const filter = z
  .looseObject({
    type: z
      .string()
      .refine(
        (type) => !['URLRewrite', 'RequestRedirect'].includes(type),
        'must not change where a request goes',
      )
      .describe("The filter's type."),
  })
  .meta({ 'x-kubernetes-preserve-unknown-fields': true });

/** The input of a ModelService's pipeline step. */
export const routingInput = {
  kind: 'Routing',
  plural: 'routings',
  description: 'Tells the function how ModelServices attach to their Gateway.',
  schema: z.object({
    gateway: gatewayReference('modelplane').describe('The Gateway on the control plane.'),
    listener: text(1, 253)
      .regex(subdomain.pattern)
      .optional()
      .describe('The one listener to attach to. By default, all that allow it.'),
    port: integer(1, 65535)
      .optional()
      .describe('The port in status.address, if callers reach the listener on another than its own.'),
    hostnames: z
      .array(hostname)
      .min(1)
      .max(16)
      .optional()
      .describe('The host names that routes answer for. By default, any.'),
    filters: z
      .array(filter)
      .min(1)
      .max(16)
      .optional()
      .describe('HTTPRoute filters for every request, such as one that checks a key.'),
  }),
} satisfies StepInput;

export type RoutingInput = z.output<typeof routingInput.schema>;
