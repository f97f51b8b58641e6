import type { Call } from '../../composition/contract.ts';
import { held, ownObserved } from '../../composition/hold.ts';
import type { Replica } from '../replica.ts';
import { endpointKey, inOrder, type Owner, replicaName } from '../slots.ts';
import { healthOf } from './health.ts';

/**
 * The deployment's replicas that exist, each to be sent back unchanged until a stage decides otherwise. A
 * replica's identity is read from its composition resource key, which is also how Crossplane identifies it.
 */
export function observedReplicas(call: Call, owner: Owner): Replica[] {
  const replicas = [...ownObserved(call)].flatMap(([key, observed]) => {
    const [, cluster, digits] = /^replica-(.+)-(0|[1-9]\d{0,8})$/.exec(key) ?? [];
    if (cluster === undefined) return [];
    const index = Number(digits);
    const name = observed.metadata.name ?? replicaName(owner, cluster, index);
    const observedEndpoint = call.observed.get(endpointKey({ cluster, index, name }));
    const endpoint = observedEndpoint && held(observedEndpoint);
    const asObserved = { observed, desired: held(observed), observedEndpoint, endpoint };
    return [{ cluster, index, name, ...asObserved, health: healthOf(observed), upToDate: false }];
  });
  return inOrder(replicas);
}
