import { groveRule } from '../grove-status.ts';

/**
 * A copy is one replica of the whole set, available once each group has its `minAvailable`. So a set can be
 * ready while a group is short of copies: judge its groups as well.
 */
export const podCliqueSet = groveRule('PodCliqueSet');
