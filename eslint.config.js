import { readdirSync } from 'node:fs';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** The folders of function/. Each imports only from those before it. See docs/contributing/architecture.md. */
const layers = [
  ...['util', 'kube', 'api', 'conditions', 'cel', 'composition', 'readiness'],
  ...['workloads', 'scheduling', 'routing', 'rollout', 'composites', 'status-step'],
  ...['pipeline', 'server', 'observer', 'simulator', 'cli'],
];

for (const entry of readdirSync(`${import.meta.dirname}/function`, { withFileTypes: true })) {
  if (entry.isDirectory() && !layers.includes(entry.name))
    throw new Error(`Give function/${entry.name}/ its place among the layers in eslint.config.js`);
}

/** Forbids the files in `folder` to import, statically or not, any path that matches `pattern`. */
function forbidImports(folder, pattern, message) {
  const source = `[source.value=/${pattern.replaceAll('/', '\\x2F')}/]`;
  const selector = `:matches(ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration)${source}`;
  return {
    files: [`function/${folder}/**`],
    rules: { 'no-restricted-syntax': ['error', { selector, message }] },
  };
}

const inFolders = (folders) => `^([.][.]/)+(${folders.join('|')})/`;

const layering = [
  ...layers
    .slice(0, -1)
    .map((layer, position) =>
      forbidImports(
        layer,
        inFolders(layers.slice(position + 1)),
        `${layer}/ may import only from the layers before it.`,
      ),
    ),
  forbidImports(
    'cli/input',
    inFolders(['explain', 'preview']),
    'Reading files must not depend on a command.',
  ),
  forbidImports('cli/explain', inFolders(['preview']), 'One command must not depend on another.'),
  forbidImports('cli/preview', inFolders(['explain']), 'One command must not depend on another.'),
  {
    files: ['function/**'],
    ignores: ['function/cel/engine/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: '/engine/(tree|adapt|type-table)[.]ts$',
              message: "Only cel/engine/ touches the CEL library's internals.",
            },
          ],
        },
      ],
    },
  },
];

export default defineConfig(
  { ignores: ['dist', 'coverage'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: 'error', 'prefer-const': 'error' },
  },
  {
    files: ['**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      '@typescript-eslint/explicit-module-boundary-types': 'error',
    },
  },
  layering,
  { files: ['test/**/*.js'], languageOptions: { globals: globals.jest } },
);
