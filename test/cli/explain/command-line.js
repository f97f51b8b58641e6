import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '../../..');

/** Runs the built command line. */
export function run(args, { input, cwd, nodeFlags = [] } = {}) {
  const command = [...nodeFlags, join(root, 'dist/cli.js'), ...args];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, {
    input,
    cwd,
    encoding: 'utf8',
    timeout: 50_000,
  });
  return { status, stdout, stderr };
}

export const lines = (...texts) => texts.map((text) => `${text}\n`).join('');
export const printed = (status, ...texts) => ({ status, stdout: lines(...texts), stderr: '' });
export const refused = (...texts) => ({ status: 2, stdout: '', stderr: lines(...texts) });
