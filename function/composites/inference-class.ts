import { inferenceClass } from '../api/inference-class.ts';
import { type Call, ttl } from '../composition/contract.ts';
import { readSpec, type Report } from '../composition/handler.ts';
import { holdAll } from '../composition/hold.ts';
import { trueUnless } from '../conditions/finding.ts';

/** A class is only data, so there is nothing to do but check it. */
export function composeClass(call: Call): Report {
  const { invalid } = readSpec(inferenceClass, call.composite);
  return {
    resources: holdAll(call),
    ready: !invalid,
    status: {},
    conditions: [trueUnless('Accepted', invalid, 'Available')],
    ttlSeconds: ttl.settled,
  };
}
