import { modelEndpoint } from '../../../api/model-endpoint.ts';
import { modelService } from '../../../api/model-service.ts';
import { readSpec } from '../../../composition/handler.ts';
import type { KubeObject } from '../../../kube/object.ts';
import { apiPathOf, apiRoot, rewriteOf } from '../../../routing/destination.ts';
import { sum } from '../../../util/collections.ts';
import { at, listAt, numberAt, stringAt } from '../../../util/fields.ts';
import { routePrefix } from '../../../workloads/names.ts';
import type { Resource } from './resources.ts';
import { titleOf } from './summary.ts';

/** Where a request ends up at each outside endpoint. Every replica's engine gets the path that the caller added. */
function arrivalsOf(
  { metadata: { name = '', namespace = '' }, status }: KubeObject,
  outside: readonly KubeObject[],
): string[] {
  const selected = new Set(listAt(status, 'backends').map((backend) => stringAt(backend, 'name')));
  const prefix = routePrefix(namespace, name) + apiRoot;
  return outside.flatMap((endpoint) => {
    const { spec } = readSpec(modelEndpoint, endpoint);
    if (!spec || endpoint.metadata.namespace !== namespace || !selected.has(endpoint.metadata.name))
      return [];
    return `${prefix}models arrives at ${endpoint.metadata.name ?? ''} as ${apiPathOf(rewriteOf(spec)) ?? prefix}models`;
  });
}

function sharesOf(service: KubeObject): string[] {
  const backends = listAt(service.status, 'backends');
  const weightOf = (backend: unknown): number => numberAt(backend, 'weight') ?? 0;
  const total = sum(backends.map(weightOf));
  if (total === 0) return ['  no endpoint is known to take traffic'];
  return backends.map((backend) => {
    const percent = ((100 * weightOf(backend)) / total).toFixed(1);
    return `${percent.padStart(7)}%  ${stringAt(backend, 'name') ?? ''}${at(backend, 'standby') ? ' (standby)' : ''}`;
  });
}

/** A paragraph for each ModelService, with its URL and the shares that its Gateway accepted, and one for its paths. */
export function formatTraffic(forest: readonly Resource[]): string[] {
  const outside = forest.map(({ object }) => object).filter(({ kind }) => kind === modelEndpoint.kind);
  return forest
    .filter(({ object }) => object.kind === modelService.kind)
    .flatMap(({ object }) => {
      const heading = `${titleOf(object)} at ${stringAt(object.status, 'address') ?? 'no address yet'}`;
      const paragraphs = [[heading, ...sharesOf(object)], arrivalsOf(object, outside)];
      return paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
    });
}
