import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { cleanUp, start, temporaryDirectory } from '../server/server-process.js';
import { reconcile } from '../support/reconcile.js';
import { tool } from '../tools/install.js';
import { byCompositionKey, exampleNames, expectStory, parseStream, readExample, root } from './stories.js';

const programs = { crossplane: await tool('crossplane'), 'crossplane-core': await tool('crossplane-core') };

const oldCli = await tool('crossplane-v1');

const page = readFileSync(join(root, 'docs/guides/render.md'), 'utf8');
const blocks = Array.from(page.matchAll(/```sh\n(.*?)\n```/gs), ([, block]) => block);

function documented(text) {
  const block = blocks.find((candidate) => candidate.includes(text));
  if (!block) throw new Error(`docs/guides/render.md has no command with "${text}"`);
  return block;
}

let checkout;

// The commands run unchanged, in a copy whose functions.yaml names a free port in place of the documented one.
beforeAll(async () => {
  const [, flags, usualAddress] = /node dist\/main\.js (.*) --address (\S+)/.exec(documented('dist/main.js'));
  const { address } = await start(flags.split(' '));

  checkout = temporaryDirectory();
  for (const folder of ['examples/render', 'package/configuration']) {
    cpSync(join(root, folder), join(checkout, folder), { recursive: true });
  }
  const functions = join(checkout, 'examples/render/functions.yaml');
  const text = readFileSync(functions, 'utf8');
  expect(text).toContain(`runtime-development-target: ${usualAddress}\n`);
  writeFileSync(functions, text.replace(usualAddress, address));

  mkdirSync(join(checkout, 'bin'));
  for (const [name, path] of Object.entries(programs)) symlinkSync(path, join(checkout, 'bin', name));
  mkdirSync(join(checkout, 'old-bin'));
  symlinkSync(oldCli, join(checkout, 'old-bin/crossplane'));
});

afterAll(cleanUp);

async function output(script, variables, bin = 'bin') {
  const env = { PATH: join(checkout, bin) + delimiter + process.env.PATH, HOME: checkout, ...variables };
  const { stdout } = await promisify(execFile)('sh', ['-euc', script], { cwd: checkout, env });
  return parseStream(stdout);
}

async function render(script, variables) {
  const [composite, ...composed] = await output(script, variables);
  const byType = (read) => Object.fromEntries(composite.status.conditions.map((c) => [c.type, read(c)]));
  const conditions = byType(({ status, reason }) => `${status}/${reason}`);
  expect(conditions.Synced).toBe('True/ReconcileSuccess');
  return {
    resources: byCompositionKey(composed),
    ready: conditions.Ready === 'True/Available',
    conditions,
    messages: byType(({ message }) => message),
  };
}

describe.each([
  ['composition render', documented('crossplane composition render')],
  // This CLI keeps the older spellings, but it would look for its engine in Docker.
  ['render', `${documented('crossplane render')} --crossplane-binary bin/crossplane-core`],
])('crossplane %s', (_name, command) => {
  test.each(exampleNames)('%s', async (name) => {
    const kind = readExample(name).composite.kind.toLowerCase();
    expectStory(name, await render(command, { example: `examples/render/${name}`, kind }));
  });
});

test("the page's own choice of example renders", async () => {
  const choice = documented('example=');
  const [, name] = /example=examples\/render\/(\S+)/.exec(choice);
  expectStory(name, await render(`${choice}\n${documented('crossplane composition render')}`));
});

// It prints none of the function's conditions, and works out a Ready of its own.
test.each(exampleNames)(
  'crossplane beta render, of CLI 1.16, composes and counts the same for %s',
  async (name) => {
    const example = readExample(name);
    const variables = { example: `examples/render/${name}`, kind: example.composite.kind.toLowerCase() };
    const [composite, ...composed] = await output(documented('crossplane beta render'), variables, 'old-bin');
    const { resources, status } = reconcile(example.composite, example);
    const specs = (byKey) => Object.fromEntries(Object.entries(byKey).map(([key, { spec }]) => [key, spec]));
    const timeless = (fields) => ({ ...fields, conditions: undefined, rollout: fields.rollout?.state });

    expect(specs(byCompositionKey(composed))).toEqual(specs(resources));
    expect(timeless(composite.status)).toEqual(timeless(status));
  },
);
