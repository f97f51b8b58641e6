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

const operation = 'models';

/** Where a request to an outside endpoint ends up. Every replica's engine gets the path that the caller added. */
function arrivalAt(endpoint: KubeObject | undefined, { metadata }: KubeObject): string {
  const spec = endpoint && readSpec(modelEndpoint, endpoint).spec;
  if (!spec) return '';
  const path =
    apiPathOf(rewriteOf(spec)) ?? routePrefix(metadata.namespace ?? '', metadata.name ?? '') + apiRoot;
  return `: /${apiRoot}${operation} arrives as ${path}${operation}`;
}

function sharesOf(service: KubeObject, outside: readonly KubeObject[]): string[] {
  const backends = listAt(service.status, 'backends');
  const weightOf = (backend: unknown): number => numberAt(backend, 'weight') ?? 0;
  const total = sum(backends.map(weightOf));
  if (total === 0) return ['  no endpoint is known to take traffic'];
  return backends.map((backend) => {
    const percent = ((100 * weightOf(backend)) / total).toFixed(1);
    const name = stringAt(backend, 'name') ?? '';
    const endpoint = outside.find(
      ({ metadata }) => metadata.name === name && metadata.namespace === service.metadata.namespace,
    );
    return `${percent.padStart(7)}%  ${name}${at(backend, 'standby') ? ' (standby)' : ''}${arrivalAt(endpoint, service)}`;
  });
}

/** A paragraph for each ModelService, with its URL and the shares that its Gateway accepted. */
export function formatTraffic(forest: readonly Resource[]): string[] {
  const outside = forest.map(({ object }) => object).filter(({ kind }) => kind === modelEndpoint.kind);
  return forest
    .filter(({ object }) => object.kind === modelService.kind)
    .map(({ object }) => {
      const heading = `${titleOf(object)} at ${stringAt(object.status, 'address') ?? 'no address yet'}`;
      return [heading, ...sharesOf(object, outside)].join('\n');
    });
}
