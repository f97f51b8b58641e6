/** Promise 4: advice in a message, when followed, helps. */
import { sum } from '../../function/util/collections.ts';
import { hasRoomToHeal, isCalm } from './healing.js';
import { isReadyOn, isSound, openNodes, releaseOf } from './truth.js';
import { demand } from './violation.js';
import { nodeGpus, podsPerReplica } from './world.js';

/** One obstacle can hide another, so advice is followed this many times. */
const rounds = 2;

/** The clusters that the text names after these words, up to the end of that clause. */
function clustersAfter(world, text, words) {
  const clauses = text
    .split(words)
    .slice(1)
    .map((rest) => rest.split(/[;)]/)[0]);
  return [...world.clusters.keys()].filter((name) => clauses.some((clause) => clause.includes(name)));
}

function setLimit(field) {
  return ({ world }, [, value]) =>
    world.edit({ strategy: { ...world.settings.strategy, [field]: Number(value) } });
}

/** A node for each pod that exists or that any team could want, so that no spread and no neighbour can use them up. */
function addNodes({ world, truth }, { input }) {
  const wanted = [world.settings, ...world.neighbours.values()];
  const added = truth.pods.length + sum(wanted.map((each) => (each.replicas + 2) * podsPerReplica(each)));
  const named = clustersAfter(world, input, 'too few free devices');
  const names = named.length > 0 ? named : [...world.clusters.keys()].filter((name) => !world.drainOf(name));
  for (const name of names) world.resizePool(name, world.clusters.get(name).nodes + added);
}

/** How many of the deployment's pods the fleet could hold. Only with observers does that reckon with other pods. */
function countThatFit({ world, truth }) {
  const { settings, clusters } = world;
  if (!world.playsObservers)
    return (
      sum([...clusters.values()].map(({ nodes, quota = Infinity }) => Math.min(nodes * nodeGpus, quota))) /
      settings.gpus
    );
  const roomOn = (cluster, { name, free }) => {
    const own = truth.pods.filter(
      (pod) => pod.tenant === 'chat' && pod.cluster === cluster && pod.node === name,
    );
    return Math.floor((free + sum(own.map(({ gpus }) => gpus))) / settings.gpus);
  };
  return sum(
    [...clusters.keys()].flatMap((name) => openNodes(world, name).map((node) => roomOn(name, node))),
  );
}

/** Nobody tries an aborted rollout again while the fleet or the strategy would stop any revision. */
function canRollOut({ world, truth }) {
  const { settings } = world;
  const allFit = settings.replicas * podsPerReplica(settings) <= countThatFit({ world, truth });
  return isCalm(world) && settings.strategy.maxSurge !== 0 && allFit && hasRoomToHeal(world, truth);
}

/** Whether no other team would take the room that advice makes. */
function hasNoRival({ world, truth }) {
  const landed = (name) => truth.pods.filter(({ tenant, ready }) => tenant === name && ready).length;
  return (
    truth.pods.every(({ node }) => node) &&
    [...world.neighbours].every(([name, { replicas }]) => landed(name) === replicas)
  );
}

/** The named clusters with enough idle nodes that are dead or cordoned. */
function withNodesToOpen({ world }, text) {
  return clustersAfter(world, text, 'on usable nodes').filter((name) => {
    const idle = (nodes) => nodes.filter(({ free }) => free === nodeGpus).length;
    return (
      idle(world.sim.cluster(name).nodes()) - idle(openNodes(world, name)) >= podsPerReplica(world.settings)
    );
  });
}

function openAllNodes(trial, { input }) {
  const { world } = trial;
  for (const name of withNodesToOpen(trial, input)) {
    for (const index of world.clusters.get(name).cordoned) world.setCordoned(name, index, false);
    world.recoverNodes(name);
  }
}

/** A neighbour's pod that has a node to itself, and fits beside others. */
function podToMove({ world, truth }, text) {
  const named = clustersAfter(world, text, 'but fragmented');
  return truth.pods.find(({ tenant, cluster, node, gpus }) => {
    if (tenant === 'chat' || !named.includes(cluster)) return false;
    const nodes = openNodes(world, cluster);
    return (
      nodes.some(({ name, free }) => name === node && free + gpus === nodeGpus) &&
      nodes.some(({ name, free }) => name !== node && free >= gpus && free < nodeGpus)
    );
  });
}

function freeNode(trial, { input }) {
  const { world } = trial;
  const pod = podToMove(trial, input);
  const index = Number(pod.node.split('-').at(-1));
  world.setCordoned(pod.cluster, index, true);
  trial.wait(2);
  world.deleteReplica(pod);
  trial.wait(30);
  world.setCordoned(pod.cluster, index, false);
}

/** `applies` says whether a user could follow it. `mayCost` means that its message warns of an outage. */
const remedies = [
  { name: 'raise maxUnavailable', pattern: /maxUnavailable to (\d+)/, follow: setLimit('maxUnavailable') },
  { name: 'raise maxSurge', pattern: /maxSurge to (\d+)/, follow: setLimit('maxSurge') },
  {
    name: 'add nodes',
    pattern: /[Aa]dd(, repair or uncordon)? nodes|Add room elsewhere/,
    applies: ({ world }, text) =>
      !text.includes('quota') &&
      [...world.clusters].some(
        ([name, { isDark, backend }]) =>
          !isDark && !world.drainOf(name) && (world.settings.shape !== 'pair' || backend === 'InferencePool'),
      ),
    follow: addNodes,
  },
  {
    name: 'raise the quota',
    pattern: /[Rr]aise the (namespace's )?quota/,
    follow(trial, match) {
      for (const name of trial.world.clusters.keys()) trial.world.setQuota(name, 1000);
      if (/[Aa]dd nodes/.test(match.input)) addNodes(trial, match);
    },
  },
  {
    name: 'force the drain',
    pattern: /set spec\.drain\.force on InferenceCluster (\w+)/,
    mayCost: true,
    follow: ({ world }, [, name]) => world.setDrain(name, { gracePeriodSeconds: 0, force: true }),
  },
  {
    name: 'remove the taint',
    pattern: /remove the taint/,
    follow({ world }) {
      for (const name of world.clusters.keys()) if (world.drainOf(name)) world.setDrain(name, undefined);
    },
  },
  {
    name: 'retry',
    pattern: /aborted.*modelplane\.ai\/retry a new value/,
    applies: (trial) => isSound(trial.world, trial.world.settings) && canRollOut(trial),
    follow(trial) {
      const cause = causeOfAbort(trial);
      const [fix] = remediesIn(trial, cause);
      fix?.follow(trial, fix.pattern.exec(cause));
      trial.world.command('retry');
    },
  },
  {
    name: 'change the template',
    pattern: /Change the template/,
    applies: (trial) => !isSound(trial.world, trial.world.settings) && canRollOut(trial),
    follow: ({ world }) => world.edit({ image: 'engine:fixed', typo: undefined }),
  },
  {
    name: 'retry the replacements',
    pattern: /no more are tried.*modelplane\.ai\/retry a new value/,
    applies: ({ world, truth }) => isCalm(world) && hasRoomToHeal(world, truth),
    follow({ world }) {
      world.mendImages();
      world.command('retry');
    },
  },
  {
    name: 'repair or uncordon nodes',
    pattern: /repair or uncordon nodes/,
    applies: (trial, text) => hasNoRival(trial) && withNodesToOpen(trial, text).length > 0,
    follow: openAllNodes,
  },
  {
    name: 'enable the observer',
    pattern: /enable the cluster's spec\.observer/,
    // Another choice here would change what the other families' seeds mean.
    applies: ({ world }) => world.playsObservers,
    follow({ world }) {
      for (const name of world.clusters.keys()) world.runObserver(name);
    },
  },
  {
    name: 'free a node',
    pattern: /cordon a node, delete its smaller replicas/,
    applies: (trial, text) =>
      podsPerReplica(trial.world.settings) === 1 && hasNoRival(trial) && podToMove(trial, text) !== undefined,
    follow: freeNode,
  },
];

function remediesIn(trial, text) {
  return remedies.filter(({ pattern, applies }) => pattern.test(text) && (applies?.(trial, text) ?? true));
}

/** An abort's message ends by quoting what stopped the rollout. That advice helps only together with a retry. */
function causeOfAbort(trial) {
  return trial.condition('Stalled').message?.split('At the time:')[1] ?? '';
}

/** What the deployment complains of, less the cause of an abort. */
function complaintOf(trial) {
  const [stalled, scheduled] = [trial.condition('Stalled'), trial.condition('ReplicasScheduled')];
  return [stalled.status === 'True' && stalled, scheduled.status === 'False' && scheduled]
    .flatMap((condition) => (condition ? condition.message.split('At the time:')[0] : []))
    .join('; ');
}

/** Things have improved if any of these has risen. */
function scoresOf({ world, truth }) {
  const { settings } = world;
  const staying = truth.all.filter(
    ({ cluster }) => !world.drainOf(cluster) && !world.clusters.get(cluster).isDark,
  );
  const hasStarted = ({ copies }) =>
    copies.every((pod) => pod.node && releaseOf(pod) === releaseOf(settings));
  return {
    serving: Math.min(settings.replicas, truth.serving.length),
    ready: staying.filter((replica) => isReadyOn(settings, replica)).length,
    started: staying.filter(hasStarted).length,
    moved: staying.length - truth.all.length,
  };
}

/** Follows a piece of the advice that a finished trial ends with, and lets it finish again. */
export function followAdvice(trial, random) {
  const { world } = trial;
  for (let round = 0; round < rounds; round += 1) {
    const complaint = complaintOf(trial);
    // This shortfall has no advice, because it passes when the pods land.
    demand(
      !complaint.includes('where pending pods land') || trial.truth.pods.some(({ node }) => !node),
      'advice',
      () => `no pod is pending, yet it says: ${complaint}`,
    );
    const offered = remediesIn(trial, complaint);
    if (offered.length === 0) return;
    const { name, pattern, follow, mayCost } = random.pick(offered);
    const before = scoresOf(trial);
    const [earlierFix] = remediesIn(trial, causeOfAbort(trial));
    world.note(`following the advice to ${name}, from: ${complaint}`);
    trial.reached.add(`the advice to ${name}`);
    follow(trial, pattern.exec(complaint));
    trial.finish();

    const after = scoresOf(trial);
    const hasHelped = Object.keys(before).some((score) => after[score] > before[score]);
    const [fix = earlierFix] = remediesIn(trial, causeOfAbort(trial));
    demand(
      hasHelped || fix !== earlierFix || !pattern.test(complaintOf(trial)),
      'advice',
      () => `to ${name} changed nothing: ${complaintOf(trial)}`,
    );
    // A revision that can't work costs what maxUnavailable allows, once it is free to go ahead.
    demand(
      after.serving >= before.serving ||
        mayCost ||
        complaint.includes('fewer will fit for good') ||
        !isSound(world, world.settings),
      'advice',
      () => `to ${name} left ${after.serving} serving, where ${before.serving} did`,
    );
  }
}
