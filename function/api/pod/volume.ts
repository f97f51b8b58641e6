import { z } from 'zod';
import { integer, text, withRules } from '../schema.ts';
import {
  exactlyOneOf,
  mayBeMissing,
  objectName,
  partName,
  quantity,
  reachesHost,
  refused,
} from './fields.ts';

const cacheClaimPrefix = 'modelcache-';

const segment = '([.]|[.]?[^/.][^/]*)';
const relativePath = text(1, 1024).regex(
  new RegExp(`^${segment}(/${segment})*/?$`),
  'must be a relative path with no part that begins with ..',
);
const mode = integer(0, 0o777).optional();

const keysAsFiles = {
  items: z
    .array(
      z.object({
        key: text(1, 253).describe('The key to read.'),
        path: relativePath.describe('The file to put it in.'),
        mode: mode.describe("The file's permissions."),
      }),
    )
    .max(64)
    .optional()
    .describe('The keys to mount. All by default.'),
  defaultMode: mode.describe("The files' permissions."),
  optional: mayBeMissing,
};

const claim = withRules(
  z.object({
    claimName: objectName('PersistentVolumeClaim'),
    readOnly: z.boolean().optional().describe('Makes every mount of it read-only.'),
  }),
  {
    cel: `!self.claimName.startsWith('${cacheClaimPrefix}')`,
    message: `claims named ${cacheClaimPrefix}* belong to ModelCaches: use modelCacheRef`,
    holds: ({ claimName }) => !claimName.startsWith(cacheClaimPrefix),
  },
);

export const volume = withRules(
  z.object({
    name: partName.describe('The name that mounts refer to.'),
    configMap: z
      .object({ name: objectName('ConfigMap'), ...keysAsFiles })
      .optional()
      .describe("A ConfigMap's keys as files."),
    secret: z
      .object({ secretName: objectName('Secret'), ...keysAsFiles })
      .optional()
      .describe("A Secret's keys as files."),
    emptyDir: z
      .object({
        medium: z.enum(['', 'Memory']).optional().describe("Memory, or by default the node's disk."),
        sizeLimit: quantity.optional().describe('The most that it may hold.'),
      })
      .optional()
      .describe('Scratch space that lasts as long as the pod.'),
    persistentVolumeClaim: claim.optional().describe('A claim that already exists.'),
    hostPath: refused('object', reachesHost),
  }),
  // hostPath counts as a source here, so that a volume that uses it gets only the error that refuses hostPath.
  exactlyOneOf(
    ['configMap', 'secret', 'emptyDir', 'persistentVolumeClaim', 'hostPath'],
    'must have exactly one of configMap, secret, emptyDir and persistentVolumeClaim',
  ),
);

export const volumeMount = z.object({
  name: partName.describe('The volume to mount.'),
  mountPath: text(1, 1024)
    .regex(/^[/]/, 'must be an absolute path')
    .describe('Where it appears in the container.'),
  subPath: relativePath.optional().describe('The part of the volume to mount. All of it by default.'),
  readOnly: z.boolean().optional().describe('Whether writes are refused.'),
});
export type VolumeMount = z.output<typeof volumeMount>;
