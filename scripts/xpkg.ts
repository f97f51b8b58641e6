// Builds the Function package, with its image inside, and the Configuration package.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { errorMessage } from '../function/util/error-message.ts';

const root = join(import.meta.dirname, '..');

const hostArch = process.arch === 'arm64' ? 'arm64' : 'amd64';

/** Each builder's arguments to build for an architecture, and to write an image as `docker save` does. */
const builders = {
  docker: {
    target: (arch: string) => [`--platform=linux/${arch}`],
    save: (image: string, tarball: string) => ['save', '--output', tarball, image],
  },
  buildah: {
    // Version 1.28 takes the target for the build platform, unless it is told both.
    target: (arch: string) => [
      `--platform=linux/${arch}`,
      `--build-arg=TARGETPLATFORM=linux/${arch}`,
      `--build-arg=BUILDPLATFORM=linux/${hostArch}`,
    ],
    save: (image: string, tarball: string) => ['push', image, `docker-archive:${tarball}`],
  },
};

interface Flags {
  arch: string[];
  builder: keyof typeof builders;
  crossplane: string;
  output: string;
}

function run(program: string, args: string[]): void {
  const { error, status } = spawnSync(program, args, { stdio: 'inherit' });
  if (error) throw new Error(`cannot run ${program} (${error.message}): see docs/getting-started/install.md`);
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed`);
}

/** The CLI packs every YAML file under its root, so the repository itself can't be that root. */
function stageFunction(folder: string): void {
  cpSync(join(root, 'crossplane.yaml'), join(folder, 'crossplane.yaml'));
  const inputs = join(root, 'package/input');
  if (existsSync(inputs)) cpSync(inputs, join(folder, 'input'), { recursive: true });
}

function buildPackages(builderArguments: string[], flags: Flags, scratch: string): void {
  const pack = (name: string, packageRoot: string, ...rest: string[]): void => {
    const file = resolve(flags.output, `${name}.xpkg`);
    // The default, ./examples, holds preview scenarios and render inputs, which are not for applying.
    const examples = `--examples-root=${join(scratch, 'no-examples')}`;
    const paths = [`--package-root=${packageRoot}`, `--package-file=${file}`, examples];
    run(flags.crossplane, ['xpkg', 'build', ...paths, ...rest]);
    console.log(`Wrote ${file}`);
  };

  mkdirSync(flags.output, { recursive: true });
  pack('configuration-model-serving', join(root, 'package/configuration'));

  const functionRoot = join(scratch, 'function');
  stageFunction(functionRoot);
  const { target, save } = builders[flags.builder];
  for (const arch of new Set(flags.arch)) {
    const image = `localhost/function-model-serving:${arch}`;
    const tarball = join(scratch, `${arch}.tar`);
    run(flags.builder, ['build', ...target(arch), `--tag=${image}`, ...builderArguments, root]);
    run(flags.builder, save(image, tarball));
    pack(`function-model-serving-${arch}`, functionRoot, `--embed-runtime-image-tarball=${tarball}`);
  }
}

new Command('npm run xpkg --')
  .description('Build the Function and Configuration packages')
  .argument('[builder-arguments...]', 'after another --, passed to the image build')
  .addOption(
    new Option('--arch <names...>', 'a Function package is built for each')
      .choices(['amd64', 'arm64'])
      .default([hostArch]),
  )
  .addOption(
    new Option('--builder <name>', 'what builds the image').choices(Object.keys(builders)).default('docker'),
  )
  .option('--crossplane <path>', 'the Crossplane CLI', 'crossplane')
  .option('--output <folder>', 'where the packages go', 'dist')
  .action((builderArguments: string[], flags: Flags, command: Command) => {
    const scratch = mkdtempSync(join(tmpdir(), 'xpkg-'));
    process.on('exit', () => {
      rmSync(scratch, { recursive: true, force: true });
    });
    try {
      buildPackages(builderArguments, flags, scratch);
    } catch (error) {
      command.error(`error: ${errorMessage(error)}`);
    }
  })
  .parse();
