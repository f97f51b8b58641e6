import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';

const root = join(import.meta.dirname, '..');

// An audit skips devDependencies, so a bundled library that was listed there would go unseen.
test('the dependencies in package.json are the libraries that the bundles import', async () => {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ['function/main.ts', 'function/cli.ts'],
    outdir: 'dist',
    write: false,
    bundle: true,
    packages: 'external',
    metafile: true,
    platform: 'node',
    format: 'esm',
  });
  const imported = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports)
    .filter(({ path }) => !isBuiltin(path))
    .map(({ path }) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]);
  const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  expect(new Set(imported)).toEqual(new Set(Object.keys(dependencies)));
});
