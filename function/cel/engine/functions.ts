/** Registers our own functions with the CEL library, working around how it stores and names them. */
import type { Environment, RegisteredFunctionHandler } from '@marcbachmann/cel-js';
import type { Dialect, Functions } from '../dialect.ts';

/** The library's undocumented name for the type of `optional`, as in `optional.of(x)`. */
export const OPTIONAL_NAMESPACE = 'OptionalNamespace';

/** The library's functions can't be replaced, so ours take this prefix and calls are renamed to it. */
export const OWN_PREFIX = 'own__';

/**
 * Registers `functions`. Of what the environment already has, only the `inherited` names stay callable;
 * a function of ours with such a name is one more overload.
 */
export function declareFunctions(
  environment: Environment,
  functions: Functions,
  inherited: readonly string[],
): Dialect['resolve'] {
  const names = new Map(inherited.map((name) => [name, name]));
  for (const [signature, handler] of Object.entries(functions)) {
    // Macros expand while parsing, before any call can be renamed.
    const isMacro = signature.includes('(ast');
    const renamed = signature.replace(/\w+(?=\()/, (name) => {
      const registered = names.get(name) ?? (isMacro ? name : OWN_PREFIX + name);
      names.set(name, registered);
      return registered;
    });
    // The library stores a calling convention on each handler, so no two signatures may share one.
    environment.registerFunction(renamed, handler.bind(undefined) as RegisteredFunctionHandler, {
      async: false,
    });
  }
  return (name) => names.get(name);
}
