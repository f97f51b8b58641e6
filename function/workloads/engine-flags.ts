/** Reads from an engine's command line the few settings that routing depends on. */
import type { Engine, Member } from '../api/model-replica.ts';
import { isEngine } from '../api/pod-template.ts';
import type { Container } from '../api/pod/container.ts';

/** Where a serving pod takes requests. In a decode pod that is the sidecar. */
export const servingPort = 8000;
const defaultDecodePort = 8001;
const maxPort = 65535;
const defaultBlockSize = 16;

/** Each value given to these flags, as `--flag=value` or `--flag value`. A missing value is empty. */
export function flagValues(words: readonly string[], ...flags: string[]): string[] {
  return words.flatMap((word, position) => {
    if (flags.includes(word)) return [words[position + 1] ?? ''];
    return flags.some((flag) => word.startsWith(`${flag}=`)) ? [word.slice(word.indexOf('=') + 1)] : [];
  });
}

function positiveInteger(text: string | undefined): number | undefined {
  return text !== undefined && /^[1-9]\d{0,8}$/.test(text) ? Number(text) : undefined;
}

/** Whether a member's pods take requests. Workers don't. */
export function serves({ role }: Member): boolean {
  return role !== 'Worker';
}

export function engineContainerOf({ template }: Member): Container | undefined {
  return template.spec?.containers.find(isEngine);
}

function servingContainer(engine: Engine): Container | undefined {
  const member = engine.members.find(serves);
  return member && engineContainerOf(member);
}

/** Where a decode engine listens, behind its sidecar. Undefined when its `--port` is not a port number. */
export function decodePort(engine: Engine): number | undefined {
  const { command = [], args = [] } = servingContainer(engine) ?? {};
  // Engines take the last of a repeated flag.
  const given = flagValues([...command, ...args], '--port').at(-1);
  if (given === undefined) return defaultDecodePort;
  const port = positiveInteger(given);
  return port !== undefined && port <= maxPort ? port : undefined;
}

/** The KV cache's block size in tokens, which the picker needs in order to match prefixes. */
export function blockSize(engines: readonly Engine[]): number {
  const engine = engines.find(({ phase }) => phase === 'Decode') ?? engines[0];
  const args = (engine && servingContainer(engine)?.args) ?? [];
  return positiveInteger(flagValues(args, '--block-size', '--page-size')[0]) ?? defaultBlockSize;
}
