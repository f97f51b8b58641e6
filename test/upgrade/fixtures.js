/** Where the recordings are: releases/<commit>/<group>/<situation>.json. */
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

export const releasesFolder = join(import.meta.dirname, 'releases');

/** Every release's recordings in `control-planes` or `status-step`. */
export function readFixtures(group) {
  return readdirSync(releasesFolder).flatMap((release) => {
    const folder = join(releasesFolder, release, group);
    return readdirSync(folder).map((file) => ({
      release,
      name: basename(file, '.json'),
      ...JSON.parse(readFileSync(join(folder, file), 'utf8')),
    }));
  });
}
