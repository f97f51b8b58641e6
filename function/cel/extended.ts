import { Environment } from '@marcbachmann/cel-js';
import type { Dialect } from './dialect.ts';
import { comprehensionMacros } from './engine/comprehensions.ts';
import { declareFunctions } from './engine/functions.ts';
import { validateLiterals } from './engine/literals.ts';
import { listFunctions } from './library/lists.ts';
import { measureFunctions } from './library/measures.ts';
import { optionalFunctions, optionalNames } from './library/optionals.ts';
import { standardFunctions, standardNames } from './library/standard.ts';
import { stringFunctions } from './library/strings.ts';
import { Quantity } from './quantity.ts';
import { Semver } from './semver.ts';
import { equals } from './values.ts';

/** CEL with Kubernetes' extensions. `declare` adds the variables. */
export function extendedDialect(declare: (environment: Environment) => void): Dialect {
  const environment = new Environment({ enableOptionalTypes: true, homogeneousAggregateLiterals: false })
    .registerType('Quantity', { ctor: Quantity, fields: {} })
    .registerType('Semver', { ctor: Semver, fields: {} });
  declare(environment);
  for (const type of ['Quantity', 'Semver', 'optional<A>'])
    environment.registerOperator(`${type} == ${type}`, equals);
  // The library has no qualified function names, so `sets.contains` is a method of a constant.
  for (const name of ['Lists', 'Sets', 'Strings']) {
    class Namespace extends Map {}
    environment.registerType(name, { ctor: Namespace, fields: {} });
    environment.registerConstant(name.toLowerCase(), name, new Namespace());
  }
  const resolve = declareFunctions(
    environment,
    {
      ...standardFunctions,
      ...stringFunctions,
      ...listFunctions,
      ...optionalFunctions,
      ...measureFunctions,
      ...comprehensionMacros,
    },
    [...standardNames, ...optionalNames, 'bind'],
  );
  return { environment, resolve, validate: validateLiterals };
}
