/** Bundles the simulation with the function, which runs faster than a TypeScript loader and works in worker threads. */
import { rmSync } from 'node:fs';
import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

/** Returns the URL of the bundle of exports.js, which lasts as long as this process. */
export async function bundle() {
  // It goes inside the checkout, so that it finds the libraries in node_modules.
  const dist = join(import.meta.dirname, '../../dist');
  await mkdir(dist, { recursive: true });
  const folder = await mkdtemp(join(dist, 'simulation-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  const outfile = join(folder, 'simulation.js');
  await build({
    entryPoints: [join(import.meta.dirname, 'exports.js')],
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  return pathToFileURL(outfile).href;
}
