/** The conditions that a 1.x CLI doesn't print. It calls v1beta1, knows only extra_resources, and ignores namespaces. */
import { FunctionRunnerServiceService, RunFunctionRequest } from '@crossplane-org/function-sdk-typescript';
import { canonicalJson } from '../../function/util/digest.ts';
import { call, cleanUp, connect, start } from '../server/server-process.js';
import { mapValues, summarize } from '../support/reconcile.js';
import { exampleNames, expectStory, readExample } from './stories.js';

const method = {
  ...FunctionRunnerServiceService.runFunction,
  path: '/apiextensions.fn.proto.v1beta1.FunctionRunnerService/RunFunction',
};
const maxCalls = 5;

let client;

beforeAll(async () => {
  client = connect(await start(['--insecure']));
});

afterAll(cleanUp);

function selects({ apiVersion, kind, matchName, matchLabels }, object) {
  if (object.apiVersion !== apiVersion || object.kind !== kind) return false;
  if (matchName !== undefined) return object.metadata.name === matchName;
  return Object.entries(matchLabels.labels).every(([key, value]) => object.metadata.labels?.[key] === value);
}

async function render({ composite, observed, required }, keepsContext) {
  let request = RunFunctionRequest.fromPartial({
    observed: {
      composite: { resource: composite },
      resources: mapValues(observed, (resource) => ({ resource })),
    },
  });
  let asked = '{}';
  for (let calls = 0; calls < maxCalls; calls += 1) {
    const response = await call(client, method, request);
    const asking = response.requirements?.extraResources ?? {};
    if (canonicalJson(asking) === asked) return summarize(response);
    asked = canonicalJson(asking);
    const extraResources = mapValues(asking, (selector) => ({
      items: required.filter((object) => selects(selector, object)).map((resource) => ({ resource })),
    }));
    const context = keepsContext ? response.context : undefined;
    request = RunFunctionRequest.fromPartial({ ...request, context, extraResources });
  }
  throw new Error('the requirements never settled');
}

describe.each([
  ['keeps', true],
  ['drops', false],
])('a simulated 1.x caller that %s the context between calls', (_verb, keepsContext) => {
  test.each(exampleNames)('%s', async (name) => {
    expectStory(name, await render(readExample(name), keepsContext));
  });
});
