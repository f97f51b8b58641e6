import { modelService } from '../../../api/model-service.ts';
import type { KubeObject } from '../../../kube/object.ts';
import { sum } from '../../../util/collections.ts';
import { listAt, numberAt, stringAt } from '../../../util/fields.ts';
import type { Resource } from './resources.ts';
import { titleOf } from './summary.ts';

function sharesOf(service: KubeObject): string[] {
  const backends = listAt(service.status, 'backends');
  const weightOf = (backend: unknown): number => numberAt(backend, 'weight') ?? 0;
  const total = sum(backends.map(weightOf));
  if (total === 0) return ['  no endpoint is known to take traffic'];
  return backends.map((backend) => {
    const percent = ((100 * weightOf(backend)) / total).toFixed(1);
    return `${percent.padStart(7)}%  ${stringAt(backend, 'name') ?? ''}`;
  });
}

/** A paragraph for each ModelService, with its URL and the shares that its Gateway accepted. */
export function formatTraffic(forest: readonly Resource[]): string[] {
  return forest
    .filter(({ object }) => object.kind === modelService.kind)
    .map(({ object }) => {
      const heading = `${titleOf(object)} at ${stringAt(object.status, 'address') ?? 'no address yet'}`;
      return [heading, ...sharesOf(object)].join('\n');
    });
}
