/** Each limit is far above real use, and low enough that a file within it fits in a heap of 2 GB. */
export const limits = {
  fileBytes: 100_000_000,
  yamlCharacters: 20_000_000,
  /** The YAML parser holds some 250 bytes for each token. */
  yamlTokens: 5_000_000,
  jsonValues: 5_000_000,
  depth: 100,
  /** How much aliases may add to a file, in characters of JSON, roughly. */
  aliasGrowth: 4_000_000,
  /** Checking stops after this many. */
  mistakes: 1000,
} as const;

export const tooDeep = `nested more than ${limits.depth} levels deep`;
