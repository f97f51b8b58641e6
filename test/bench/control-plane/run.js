// `npm run bench:control-plane`: see docs/reference/performance.md.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { checkout, crdFolder } from '../../e2e/stack/manifests.js';
import { newStackFolder } from '../../e2e/stack/stack.js';
import { builtRelease } from '../../upgrade/release.js';
import { judge, reportCost, reportDelays } from './report.js';

const { values: flags } = parseArgs({
  options: {
    sizes: { type: 'string', default: '30,300' },
    // The longest timer is ten minutes, and a shorter window would count too few or too many of its turns.
    minutes: { type: 'string', default: '10' },
  },
});

const say = (what) => console.error(`${new Date().toISOString().slice(11, 19)} ${what}`);

async function startRun(run) {
  const folder = await newStackFolder();
  const node = [process.execPath, ...process.execArgv, join(import.meta.dirname, 'stack-process.js')];
  const child = spawn('unshare', ['--map-root-user', '--net', ...node], { stdio: ['ignore', 2, 2, 'ipc'] });
  const exited = once(child, 'exit');
  async function ask(method, argument) {
    child.send([method, argument]);
    const [answer] = await Promise.race([once(child, 'message'), exited]);
    if (!Array.isArray(answer))
      throw new Error(`"${run.title}" failed. Its logs are in ${join(folder, 'logs')}`);
    return answer[0];
  }
  async function stop() {
    child.disconnect();
    await exited;
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  say(`Starting: ${run.title}`);
  await ask('start', { ...run, folder });
  return { ...run, ask, stop };
}

crdFolder();
const sizes = flags.sizes.split(',').map(Number);
const [smallest] = sizes;
// The release runs only the smallest fleet, since 300 of its replicas would take two cores, and slow all the rest.
const plans = [
  ...sizes.toReversed().map((replicas) => ({
    title: `Guide, ${replicas}`,
    root: checkout,
    replicas,
    backend: 'Auto',
    hasTargets: true,
  })),
  { title: `Pickers, ${smallest}`, root: checkout, replicas: smallest },
  { title: 'Idle', root: checkout, replicas: 0 },
  { title: `Release, ${smallest}`, root: await builtRelease(), replicas: smallest, isBaseline: true },
];

// A starting fleet fills both cores, and several at once take longer than in turn. The costliest at rest comes last.
const runs = [];
for (const plan of plans) runs.push(await startRun(plan));
const each = (some, field, method) =>
  Promise.all(some.map(async (run) => (run[field] = await run.ask(method))));

say(`Measuring all at rest for ${flags.minutes} minutes, after one more`);
await sleep(60_000);
await each(runs, 'before', 'usage');
await sleep(flags.minutes * 60_000);
await each(runs, 'after', 'usage');

const idle = runs.find(({ replicas }) => replicas === 0);
const fleets = runs.filter((run) => run !== idle).toReversed();
await each(fleets, 'objects', 'objects');
const timed = fleets.filter(({ hasTargets, isBaseline }) => hasTargets || isBaseline);
for (const run of runs) if (!timed.includes(run)) await run.stop();
reportCost(idle, fleets);
for (const run of timed) {
  say(`Timing: ${run.title}`);
  run.quick = await run.ask('quickDelays');
}
// A stack with a dark cluster stays busy, so each is stopped before the next is disturbed.
for (const run of timed) {
  say(`Darkening: ${run.title}`);
  run.slow = await run.ask('slowDelays');
  await run.stop();
}
reportDelays(timed);
process.exitCode = judge(idle, timed) ? 0 : 1;
