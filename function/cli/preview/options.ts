export const formats = ['tree', 'wide', 'timeline', 'yaml', 'json'] as const;

export type Format = (typeof formats)[number];

/** The command line's flags. */
export interface Options {
  output?: Format;
  fleet?: string[];
  loadTime?: string;
  neverStarts?: boolean;
}
