import { hasAddressQuery, judgeLoadBalancer } from '../load-balancer.ts';
import type { Rule } from '../verdict.ts';

export const ingress: Rule = {
  group: 'networking.k8s.io',
  kind: 'Ingress',
  role: 'support',
  query: hasAddressQuery,
  judge: judgeLoadBalancer,
};
