// `npm run record-release -- COMMIT` records that release's fixtures, with its own function and simulator.
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { format } from 'prettier';
import { differences } from './differences.js';
import { releasesFolder } from './fixtures.js';
import { act, clusterNames, createObserver, enginePods, stateOf } from './observe.js';
import { builtRelease, releaseCommit, resolveCommit } from './release.js';
import { commonManifests, podStartSeconds, situations } from './situations.js';
import { composite, statusStepSituations } from './status-step-situations.js';
import { callInTurn } from './status-step.js';

/** The release's `createSimulator` and `runFunction`. Their folders differ from one release to another. */
async function importRelease(folder) {
  const files = await readdir(join(folder, 'function'), { recursive: true });
  const exports = ['simulator/simulator.ts', 'pipeline/run-function.ts'].map(
    (ending) => `export * from './function/${files.find((file) => file.endsWith(ending))}';`,
  );
  // Inside the release's folder, so that imports find the libraries that it locked.
  const outfile = join(folder, 'dist/recorder.js');
  const stdin = { contents: exports.join('\n'), resolveDir: folder };
  await build({ stdin, outfile, bundle: true, packages: 'external', platform: 'node', format: 'esm' });
  return import(pathToFileURL(outfile).href);
}

function refuse(name, problems) {
  if (problems.length > 0) throw new Error(`Cannot record ${name}:\n  ${problems.join('\n  ')}`);
}

/** Brings a new simulator of the release to the moment of the upgrade. */
function reach({ createSimulator }, { manifests, before = [] }) {
  const observer = createObserver();
  const startTimes = new Map();
  const sim = createSimulator({
    podStartSeconds,
    onChange() {
      observer.onChange();
      for (const { uid, node } of clusterNames(sim).flatMap((name) => sim.cluster(name).pods()))
        if (node && !startTimes.has(uid)) startTimes.set(uid, new Date(sim.now).toISOString());
    },
  });
  // One at a time, so that the order of the manifests decides where replicas are placed.
  for (const manifest of [...commonManifests, ...manifests]) {
    sim.apply(manifest);
    sim.settle();
  }
  for (const { actions = [], seconds } of before) {
    for (const action of actions) act(sim, action);
    sim.advance(seconds);
  }
  return { sim, observer, startTimes };
}

function snapshotOf({ sim, startTimes }) {
  const clusters = clusterNames(sim).map((name) => {
    const cluster = sim.cluster(name);
    const pods = cluster.pods().map((pod) => ({ ...pod, startTime: startTimes.get(pod.uid) }));
    return [name, { objects: cluster.objects(), pods }];
  });
  return {
    time: new Date(sim.now).toISOString(),
    controlPlane: sim.list(),
    clusters: Object.fromEntries(clusters),
  };
}

/** All that a situation's `isAt` can name. */
function factsOf(sim) {
  const pods = enginePods(sim);
  const distinct = (read) => [...new Set(pods.map(read))].sort();
  const remote = (kind) => clusterNames(sim).flatMap((name) => sim.cluster(name).objects(kind));
  return {
    ...stateOf(sim, ['Ready', 'Progressing', 'Stalled', 'Verified']),
    serving: sim.traffic(sim.list('ModelService')[0].metadata).size,
    podClusters: distinct(({ cluster }) => cluster),
    workloadKinds: distinct(({ owner }) => owner.kind),
    roles: distinct(({ labels }) => labels['llm-d.ai/role']),
    claims: remote('PersistentVolumeClaim').length,
    runningJobs: remote('Job').filter(({ status }) => status.active).length,
  };
}

function recordControlPlane(release, name, situation) {
  const moment = reach(release, situation);
  refuse(name, differences(situation.isAt, factsOf(moment.sim)));
  const sequels = Object.entries(situation.sequels).map(([title, stages]) => {
    // The release's own run is never interrupted, so it doesn't depend on how a snapshot is loaded.
    const { sim, observer } = reach(release, situation);
    const outcomes = [...observer.runStages(sim, stages)];
    refuse(
      name,
      outcomes.flatMap(({ failingServices }) => failingServices.map((each) => `requests to ${each} fail`)),
    );
    return [title, stages.map((stage, position) => ({ ...stage, outcome: outcomes[position] }))];
  });
  return {
    podStartSeconds,
    state: stateOf(moment.sim),
    sequels: Object.fromEntries(sequels),
    snapshot: snapshotOf(moment),
  };
}

function recordStatusStep({ runFunction }, name, { input, before, isAt, sequel }) {
  const start = { time: '2026-01-01T00:00:00Z', input, composite };
  const { stored, state } = callInTurn(runFunction, start, before).at(-1);
  refuse(name, differences(isAt, state));
  const results = callInTurn(runFunction, stored, sequel);
  return { stored, sequel: sequel.map((call, position) => ({ ...call, state: results[position].state })) };
}

const hash = await resolveCommit(process.argv[2] ?? releaseCommit);
const release = await importRelease(await builtRelease(hash));
const recordings = [
  ...Object.entries(situations).map(([name, situation]) => [
    `control-planes/${name}.json`,
    recordControlPlane(release, name, situation),
  ]),
  ...Object.entries(statusStepSituations).map(([name, situation]) => [
    `status-step/${name}.json`,
    recordStatusStep(release, name, situation),
  ]),
];

const folder = join(releasesFolder, hash.slice(0, 7));
await rm(folder, { recursive: true, force: true });
for (const [file, recording] of recordings) {
  const path = join(folder, file);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, await format(JSON.stringify(recording), { parser: 'json', printWidth: 160 }));
}
console.log(`Recorded ${recordings.length} situations in ${folder}`);
