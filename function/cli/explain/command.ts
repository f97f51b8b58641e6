import { Command, Option } from 'commander';
import { exitAfter, exitOnUsage } from '../exit.ts';
import { exitCode } from './exit-code.ts';
import type { ExplainOptions } from './explain.ts';
import type { QueryOptions } from './query.ts';

const explainHelp = `
Example:
  kubectl get deployments,jobs -o yaml | function-model-serving explain -

Exit codes:
  ${exitCode.ready}  there is at least one object, and all are ready
  ${exitCode.notReady}  something is not ready, and nothing has stalled or failed
  ${exitCode.badInput}  a mistake in the arguments or the files, or an empty file
  ${exitCode.cannotFinish}  the command could not finish
  ${exitCode.unknown}  something is unknown, such as a running Job, and the rest is ready
  ${exitCode.stalled}  something has stalled or failed, so waiting will not help
  ${exitCode.empty}  there are no objects: every List is empty`;

const queryHelp = `
Exit codes:
  0  the query or the list was printed
  ${exitCode.badInput}  a mistake in the arguments, or a kind with no rule`;

export function explainCommand(): Command {
  return new Command('explain')
    .description('Say whether each object in the output of kubectl get is ready and serving, and why not')
    .argument('<paths...>', 'YAML or JSON files, folders of them, or - for standard input')
    .addOption(outputOption('table', 'json'))
    .option(
      '--rules <file>',
      'also use the rules of this Readiness input, or of the Composition that holds one',
    )
    .addHelpText('after', explainHelp)
    .exitOverride(exitOnUsage)
    .action((paths: string[], options: ExplainOptions) =>
      exitAfter(async () => (await import('./explain.ts')).explain(paths, options)),
    );
}

export function queryCommand(): Command {
  return new Command('query')
    .description("Print a kind's readiness query, for a provider-kubernetes Object")
    .argument(
      '[kind]',
      'such as Deployment, jobs or leaderworkerset.leaderworkerset.x-k8s.io; omit it to list the kinds',
    )
    .addOption(outputOption('cel', 'yaml'))
    .addHelpText('after', queryHelp)
    .exitOverride(exitOnUsage)
    .action((kind: string | undefined, options: QueryOptions) =>
      exitAfter(async () => {
        process.stdout.write((await import('./query.ts')).query(kind, options));
        return 0;
      }),
    );
}

function outputOption(usual: string, other: string): Option {
  return new Option('-o, --output <format>', 'what to print').choices([usual, other]).default(usual);
}
