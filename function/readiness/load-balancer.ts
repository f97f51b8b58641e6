/** Services and Ingresses report an address and nothing else: no generation, and nothing of their backends. */
import type { KubeObject } from '../kube/object.ts';
import { listAt } from '../util/fields.ts';
import { isFilled, statusQuery } from './query.ts';
import type { Verdict } from './verdict.ts';

export function judgeLoadBalancer({ status }: KubeObject): Verdict {
  return listAt(status, 'loadBalancer', 'ingress').length > 0
    ? { phase: 'ready', serving: true, message: '' }
    : { phase: 'starting', serving: false, message: 'its load balancer has no address yet' };
}

export const hasAddressQuery = statusQuery(isFilled('object.status.loadBalancer.ingress'));
