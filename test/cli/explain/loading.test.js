import { build } from 'esbuild';
import { root, run } from './command-line.js';

test.each([
  [['cli/explain/explain', 'cli/explain/query', 'cli/explain/command'], /^function\/(server|simulator)\//],
  [['main'], /^function\/(cli|simulator)\//],
])('%j imports nothing from %s', async (entries, unwanted) => {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: entries.map((entry) => `function/${entry}.ts`),
    // The preview command imports this only when it runs.
    external: ['./preview.ts'],
    packages: 'external',
    bundle: true,
    format: 'esm',
    platform: 'node',
    outdir: 'dist',
    write: false,
    metafile: true,
  });
  const inputs = Object.keys(metafile.inputs);
  expect(inputs).toContain('function/readiness/rules.ts');
  expect(inputs.filter((path) => unwanted.test(path))).toEqual([]);
});

test.each([
  ['explain', false],
  ['query', false],
  ['serve', true],
])('whether %s loads gRPC: %s', (command, loads) => {
  const probe =
    "process.on('exit', () => console.error(process.moduleLoadList.includes('NativeModule http2')))";
  const nodeFlags = ['--import', `data:text/javascript,${probe}`];
  expect(run([command, '--help'], { nodeFlags }).stderr).toBe(`${loads}\n`);
});
