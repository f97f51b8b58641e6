/** How every command but `serve` ends. */
import type { CommanderError } from 'commander';
import { errorMessage } from '../util/error-message.ts';
import { exitCode } from './exit-code.ts';
import { InputError } from './input/mistake.ts';

/** Commander exits with 1 for a bad argument, which a script would take to mean "not ready" or a failed expectation. */
export function exitOnUsage(error: CommanderError): never {
  process.exit(error.exitCode === 0 ? exitCode.success : exitCode.badInput);
}

/** Ends with the code that the action returns, or says why it failed, with no stack trace. */
export async function exitAfter(action: () => Promise<number>): Promise<void> {
  try {
    process.exitCode = await action();
  } catch (error) {
    const isMistake = error instanceof InputError;
    process.stderr.write(`${isMistake ? '' : 'error: '}${errorMessage(error)}\n`);
    process.exitCode = isMistake ? exitCode.badInput : exitCode.cannotFinish;
  }
}
