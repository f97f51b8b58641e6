import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dumpCommand } from '../../function/cli/preview/live/dump.ts';

const root = join(import.meta.dirname, '../..');
const read = (page) => readFileSync(join(root, page), 'utf8');

/** Runs a page's command line, with the built program in place of npm's script. */
function run(commandLine) {
  const script = commandLine
    .replace('npm ci && ', '')
    .replaceAll('npm run -s preview --', `"${process.execPath}" dist/cli.js preview`);
  return spawnSync('sh', ['-c', script], { cwd: root, encoding: 'utf8' });
}

/** The command that mentions `text`, and the output that the page shows after it. */
function demonstration(page, text) {
  const pairs = read(page).matchAll(/```sh\n([^`]*)```\n\n```text\n([^`]*)```/g);
  const [, command, output] = [...pairs].find(([, candidate]) => candidate.includes(text));
  return { command, output };
}

test('the README shows what the bad image really prints', () => {
  const { command, output } = demonstration('README.md', 'bad-image.yaml');
  expect(run(command)).toMatchObject({ status: 0, stdout: output, stderr: '' });
});

test('the manual shows what an edit to a fleet really prints', () => {
  const { command, output } = demonstration('docs/guides/preview.md', 'new-image.yaml');
  expect(run(command)).toMatchObject({ status: 0, stdout: output, stderr: '' });
});

test('JSON has the timeline and the verdict, and the exit code tells of the abort', () => {
  const { command } = demonstration('docs/guides/preview.md', 'new-image.yaml');
  const { status, stdout } = run(`${command.trim()} --never-starts -o json`);
  const { rollouts, verdict } = JSON.parse(stdout);
  const [{ revisions, frames }] = rollouts;
  const [stable, bad] = revisions.map(({ revision }) => revision);
  const course = frames.flatMap(({ replicas }) => replicas.filter(({ state }) => state !== 'serving'));
  expect(new Set(course.map(({ name }) => name)).size).toBe(1);
  expect(course).toContainEqual(expect.objectContaining({ revision: bad, state: 'failing' }));
  expect(new Set(frames.map(({ traffic }) => JSON.stringify(traffic.revisions)))).toEqual(
    new Set([`{"${stable}":100}`]),
  );
  expect({ status, verdict }).toMatchObject({
    status: 5,
    verdict: { outcome: 'aborted', deployments: [{ fewestServing: 2, servingAfter: 3, errorSeconds: 0 }] },
  });
});

test.each(['README.md', 'docs/guides/preview.md'])(
  '%s takes a fleet with the command that the real stack tests',
  (page) => {
    expect(read(page).replaceAll(/\\\n +/g, '')).toContain(`${dumpCommand} > fleet.yaml`);
  },
);
