/**
 * A deployment must read the services that select it, and Crossplane 2.4 reconciles it whenever one that it read
 * changes. If it listed its namespace's, one lost pod would wake every deployment there. So each service composes a
 * summary: a ConfigMap with its selectors, which tells deployments whether to read it.
 */
import { z } from 'zod';
import { label } from '../api/labels.ts';
import { modelService } from '../api/model-service.ts';
import { matchLabels } from '../api/schema.ts';
import type { Lookups } from '../composition/contract.ts';
import { allAnswered, identityOf, labelled, named, readSpec, readStored } from '../composition/handler.ts';
import { indexByLabels } from '../kube/label-index.ts';
import { childName, fitName, isValid, subdomain } from '../kube/names.ts';
import type { KubeObject, Labels } from '../kube/object.ts';
import { canonicalJson } from '../util/digest.ts';
import { stringAt } from '../util/fields.ts';
import { jsonIn } from '../util/json.ts';
import { perObject } from '../util/memo.ts';

const labels = { [label.summaryOf]: modelService.kind };
const dataKey = 'service.json';
const everything: Labels[] = [{}];

/** Every deployment in the namespace reads every summary, so a service with longer selectors says that it selects all. */
const maxSelectorBytes = 32 * 1024;

const schema = z.object({
  name: z.string().refine((name) => isValid(name, subdomain)),
  selectors: z.array(matchLabels),
});

/** A service with an invalid spec keeps its last route, which may lead to any replica, so it counts as selecting all. */
export function selectorsOf(service: KubeObject): Labels[] {
  const entries = readSpec(modelService, service).spec?.endpoints;
  return entries?.map(({ selector }) => selector.matchLabels) ?? everything;
}

export function summaryOf(service: KubeObject): KubeObject {
  const { name, namespace } = identityOf(service);
  const whole = selectorsOf(service);
  const selectors = Buffer.byteLength(canonicalJson(whole)) <= maxSelectorBytes ? whole : everything;
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: fitName(childName([name, 'service-summary']), subdomain), namespace, labels },
    data: { [dataKey]: canonicalJson({ name, selectors }) },
  };
}

const readSummary = perObject((summary: KubeObject) =>
  readStored(schema, jsonIn(stringAt(summary, 'data', dataKey))),
);

export function lookUpAllServices(lookups: Lookups, namespace: string): readonly KubeObject[] | undefined {
  return lookups.find(labelled(modelService, {}, namespace));
}

/**
 * The services whose summaries select any of these endpoints. If none does, all are asked for, because a service has no
 * summary until this release first reconciles it.
 */
export function lookUpServicesSelecting(
  lookups: Lookups,
  namespace: string,
  endpoints: readonly KubeObject[],
): readonly KubeObject[] | undefined {
  const summaries = lookups
    .find({ apiVersion: 'v1', kind: 'ConfigMap', labels, namespace })
    ?.map(readSummary);
  if (!summaries) return undefined;
  const select = indexByLabels(endpoints, ({ metadata }) => metadata.labels);
  const names = summaries.flatMap((each) => (each && select(each.selectors).length > 0 ? each.name : []));
  if (names.length === 0 || summaries.includes(undefined)) return lookUpAllServices(lookups, namespace);
  const services = [...new Set(names)]
    .sort()
    .map((name) => lookups.find(named(modelService, name, namespace)));
  return allAnswered(services) ? services.flat() : undefined;
}
