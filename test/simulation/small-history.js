/** A history of one deployment on one or two clusters. Its seeds are a regression set, so they keep their meaning. */
import { actions, randomStrategy, shapeWeights, weightsOf } from './actions.js';
import { loadSeconds, nodeGpus, podsPerReplica } from './world.js';

export function randomSetup({ between, chance, pick, weighted }) {
  const settings = {
    replicas: pick([1, 2, 2, 2, 3, 3]),
    image: 'engine:a',
    shape: weighted(shapeWeights),
    gpus: pick([8, 8, 4]),
    copies: pick([1, 1, 1, 2]),
    strategy: randomStrategy({ chance, pick }),
  };
  const backend = settings.shape === 'pair' || chance(0.03) ? 'InferencePool' : 'Service';
  const places = settings.replicas + pick([0, 0, 1, 1, 2]);
  const east = between(Math.ceil(places / 2), places);
  const nodesFor = (replicas) => Math.ceil((replicas * podsPerReplica(settings) * settings.gpus) / nodeGpus);
  const clusters = Object.entries({ east, west: places - east })
    .filter(([, replicas]) => replicas > 0)
    .map(([name, replicas]) => ({
      name,
      nodes: nodesFor(replicas),
      stack: pick(['Standard', 'Dynamo']),
      backend,
    }));
  return { clusters, settings };
}

/** Taints and typos may stay, since a deployment must then say so. */
function stopFaults({ world, random }) {
  for (const [name, { isDark }] of world.clusters) {
    if (isDark) world.setDark(name, false);
    if (world.drainOf(name) && random.chance(0.4)) world.setDrain(name, undefined);
  }
  if (world.isGatewayPaused) world.pauseGateway(false);
  if (world.settings.paused) world.edit({ paused: false });
  if (world.settings.typo && random.chance(0.5)) world.edit({ typo: undefined });
  if (world.podFailures.size > 0) world.healPods();
}

export function play(trial, random) {
  const { world } = trial;
  const context = { trial, random, world, someCluster: () => random.pick([...world.clusters.keys()]) };
  trial.wait(random.chance(0.1) ? random.between(0, loadSeconds) : 3 * loadSeconds);
  for (let left = random.between(3, 9), isFirst = true; left > 0; left -= 1, isFirst = false) {
    const name = isFirst && random.chance(0.6) ? 'newImage' : random.weighted(weightsOf(actions));
    actions[name][1](context);
    trial.wait(random.between(0, random.pick([1, 5, 15, 15, 40])));
  }
  stopFaults(context);
  trial.finish();
}
