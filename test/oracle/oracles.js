import { execFileSync } from 'node:child_process';
import { goProgram, pinnedModule } from '../tools/install.js';

/** Builds a program in test/tools/go. The result answers a list of questions, in order, in one run of it. */
export async function oracle(name) {
  const program = await goProgram(pinnedModule(name), '.', name);
  return (questions) => {
    const input = questions.map((question) => JSON.stringify(question)).join('\n');
    const output = execFileSync(program, { input, encoding: 'utf8', maxBuffer: 2 ** 28 });
    const answers = output.split('\n').slice(0, -1);
    if (answers.length !== questions.length) {
      throw new Error(`${name} answered ${answers.length} of ${questions.length} questions`);
    }
    return answers.map((line) => JSON.parse(line));
  };
}

/** Our evaluator's answer in the oracles' words: `true`, `false`, `error` or `refused`. */
export function outcomeOf(compiled, subject) {
  if ('error' in compiled) return 'refused';
  const result = compiled.evaluate(subject);
  return 'error' in result ? 'error' : String(result.value ?? result.matches);
}
