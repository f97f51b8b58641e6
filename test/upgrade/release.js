// Builds a release from git history. `node test/upgrade/release.js [COMMIT]` prints its folder.
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { installOnce, run } from '../tools/install.js';

/** The last release, which is what users upgrade from. */
export const releaseCommit = '0f28b8a';

const repository = join(import.meta.dirname, '../..');

/** The full hash of a commit or tag. */
export async function resolveCommit(commit) {
  try {
    return (await run('git', ['rev-parse', '--verify', `${commit}^{commit}`], repository)).trim();
  } catch (error) {
    throw new Error(`${commit} is not in this checkout's history. In a shallow clone, fetch the rest.`, {
      cause: error,
    });
  }
}

/**
 * A cached folder that holds the release's source, its package/ and its dist/main.js.
 * It is built by its own script, with the dependencies that its own lock file names.
 */
export async function builtRelease(commit = releaseCommit) {
  const hash = await resolveCommit(commit);
  return installOnce('release', [hash], async (folder) => {
    await mkdir(folder);
    const archive = join(folder, 'source.tar');
    await run('git', ['archive', '--output', archive, hash], repository);
    await run('tar', ['--extract', '--file', archive], folder);
    await rm(archive);
    await run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], folder);
    await run('npm', ['run', 'build'], folder);
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(await builtRelease(process.argv[2]));
