/**
 * Clusters for long stories, in which pickers would be most of the cost. Their backend is Auto in `npm test`, and
 * `npm run test:properties` runs the same stories again with a picker for every replica.
 */
import * as manifests from './manifests.js';
import { runs } from './property-runs.js';

const routing = { backend: runs({ quick: 'Auto', full: 'InferencePool' }) };

export const cluster = (name, options) => manifests.cluster(name, { routing, ...options });

/** Three replicas of this fill `fullFleet`. */
export const gang = { replicas: 3, workers: 1, gpus: 8 };
export const fullFleet = [cluster('east', { nodes: 4 }), cluster('west', { nodes: 2 })];
export const roomyFleet = [cluster('east', { nodes: 4 }), cluster('west', { nodes: 4 })];
