/** The state that the status step keeps between passes, in the composite's `input.statusField`. */
import { z } from 'zod';

/** The progress deadline's timer for one resource. */
const timer = z.object({
  key: z.string(),
  since: z.string(),
  generation: z.number().optional(),
  /** The most copies that have been seen updated or ready. */
  progress: z.number(),
});
export type Timer = z.output<typeof timer>;

/** The run that the stored outputs for one `from` glob were read from. */
const source = z.object({ from: z.string(), key: z.string(), createdAt: z.string() });
export type Source = z.output<typeof source>;

/** What the step reads back from its status field. Each part that doesn't parse counts as lost. */
export const storedSchema = z
  .object({
    observedGeneration: z.number().optional().catch(undefined),
    waiting: z.array(timer).catch([]),
    outputs: z.record(z.string(), z.unknown()).catch({}),
    outputSources: z.array(source).catch([]),
  })
  .catch({ waiting: [], outputs: {}, outputSources: [] });
export type Stored = z.output<typeof storedSchema>;
