import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { connect as dial } from 'node:net';
import { FunctionRunnerServiceService, RunFunctionRequest } from '@crossplane-org/function-sdk-typescript';
import { status } from '@grpc/grpc-js';
import { service as health } from 'grpc-health-check';
import { startMetrics } from '../../function/server/metrics.ts';
import { examplePath } from '../monitoring/state-metrics.js';
import { cluster, deployment, gpuClass } from '../support/manifests.js';
import { call, cleanUp, connect, launch, start } from './server-process.js';

const { runFunction } = FunctionRunnerServiceService;
const withMetrics = ['--insecure', '--metrics-address', '127.0.0.1:0'];

const requestFor = (resource, fields) =>
  RunFunctionRequest.fromPartial({ observed: { composite: { resource } }, ...fields });
const sendBytes = (client, bytes) => call(client, { ...runFunction, requestSerialize: () => bytes }, {});

/** Calls as Crossplane would on an empty control plane. */
async function reconcile(client, composite) {
  let fields = {};
  for (;;) {
    const { context, requirements } = await call(client, runFunction, requestFor(composite, fields));
    const keys = Object.keys(requirements?.resources ?? {});
    if (keys.length === Object.keys(fields.requiredResources ?? {}).length) return;
    fields = { context, requiredResources: Object.fromEntries(keys.map((key) => [key, { items: [] }])) };
  }
}

async function scrape({ metricsAddress }) {
  const text = await (await fetch(`http://${metricsAddress}/metrics`)).text();
  const samples = text.matchAll(/^(?:function_model_serving_)?(\w\S*) (\S+)$/gm);
  return new Map([...samples].map(([, series, value]) => [series.replaceAll('"', ''), Number(value)]));
}

describe('with --metrics-address', () => {
  let server;
  let client;
  beforeAll(async () => {
    server = await start([...withMetrics, '--max-recv-message-size', '1']);
    client = connect(server);
  });
  afterAll(cleanUp);

  async function growth(pattern, action) {
    const before = await scrape(server);
    await action();
    const changes = [...(await scrape(server))].map(([key, value]) => [key, value - (before.get(key) ?? 0)]);
    return Object.fromEntries(changes.filter(([key, change]) => pattern.test(key) && change !== 0));
  }
  const refused = (bytes, code) => expect(sendBytes(client, bytes)).rejects.toMatchObject({ code });

  test.each([
    [
      'a settled reconcile',
      () => reconcile(client, gpuClass()),
      { 'calls_total{kind=InferenceClass,outcome=Decided}': 1 },
    ],
    [
      'a hold once, though its reconcile takes two calls',
      () => reconcile(client, cluster('east')),
      {
        'calls_total{kind=InferenceCluster,outcome=Asking}': 1,
        'calls_total{kind=InferenceCluster,outcome=Held}': 1,
        'holds_total{kind=InferenceCluster,reason=WaitingForClasses}': 1,
      },
    ],
    [
      'an invalid spec once, though every condition shows it',
      () => reconcile(client, deployment({ engines: [] })),
      {
        'calls_total{kind=ModelDeployment,outcome=Held}': 1,
        'holds_total{kind=ModelDeployment,reason=InvalidSpec}': 1,
      },
    ],
    [
      "tenants' own kinds under one label",
      async () => {
        for (const kind of ['App', '__proto__', 'ModelDeployment'])
          await reconcile(client, { apiVersion: 'example.org/v1', kind, metadata: { name: kind } });
      },
      { 'calls_total{kind=StatusStep,outcome=Decided}': 3 },
    ],
    [
      'a Fatal result',
      () => reconcile(client, {}),
      { 'calls_total{kind=None,outcome=Failed}': 1, 'errors_total{kind=None,reason=UnreadableRequest}': 1 },
    ],
    [
      'an undecodable request',
      () => refused(Buffer.from([0x12, 0x7f]), status.INVALID_ARGUMENT),
      { 'calls_total{kind=None,outcome=Failed}': 1, 'errors_total{kind=None,reason=DecodeFailed}': 1 },
    ],
    [
      'a request refused for its size',
      () => refused(Buffer.alloc(2 * 2 ** 20), status.RESOURCE_EXHAUSTED),
      { 'calls_total{kind=None,outcome=Failed}': 1, 'errors_total{kind=None,reason=RequestTooLarge}': 1 },
    ],
    [
      'no request of more than twice the limit, which gRPC refuses unread',
      () => refused(Buffer.alloc(2 * 2 ** 20 + 1), status.RESOURCE_EXHAUSTED),
      {},
    ],
    ['no health check', () => call(client, health.Check, { service: '' }), {}],
  ])('counts %s', async (_, action, expected) => {
    expect(await growth(/^(calls|holds|errors)_total/, action)).toEqual(expected);
  });

  test('measures a call', async () => {
    const request = runFunction.requestSerialize(requestFor(gpuClass()));
    const asBytes = {
      ...runFunction,
      requestSerialize: () => request,
      responseDeserialize: (bytes) => bytes,
    };
    let response;
    const grown = await growth(/^(call|request|response)_\w+_(sum|count)/, async () => {
      response = await call(client, asBytes, {});
    });
    expect(grown).toEqual({
      'call_duration_seconds_count{kind=InferenceClass}': 1,
      'call_duration_seconds_sum{kind=InferenceClass}': expect.any(Number),
      'request_size_bytes_count{kind=InferenceClass}': 1,
      'request_size_bytes_sum{kind=InferenceClass}': request.length,
      'response_size_bytes_count{kind=InferenceClass}': 1,
      'response_size_bytes_sum{kind=InferenceClass}': response.length,
    });
  });

  test('has the series that the example alerts read', async () => {
    await reconcile(client, gpuClass());
    const names = new Set([...(await scrape(server)).keys()].map((series) => series.split('{')[0]));
    const read = readFileSync(examplePath('alerts.yaml'), 'utf8').match(/(?<=function_model_serving_)\w+/g);
    expect([...names]).toEqual(expect.arrayContaining(read));
  });

  test('serves nothing but /metrics', async () => {
    expect((await fetch(`http://${server.metricsAddress}/`)).status).toBe(404);
  });

  test('exits when the port is taken', async () => {
    const { metricsAddress: taken } = server;
    expect(await launch(['--insecure', '--metrics-address', taken]).exited).toEqual({
      code: 1,
      output: `error: cannot serve metrics on ${taken}: listen EADDRINUSE: address already in use ${taken}\n`,
    });
  });

  test("exits on SIGTERM despite a scraper's open connection", async () => {
    const [host, port] = server.metricsAddress.split(':');
    const socket = dial(Number(port), host).on('error', () => {});
    await once(socket, 'connect');
    socket.write('GET /metrics HTTP/1.1\r\n');
    server.terminate();
    expect((await server.exited).code).toBe(0);
  });
});

test("counts a handler's InternalError as a hold and as an error", async () => {
  const metrics = await startMetrics('127.0.0.1:0');
  metrics.record({ handler: 'ModelReplica', outcome: 'Held', reason: 'InternalError' });
  const samples = await scrape({ metricsAddress: metrics.address }).finally(() => metrics.stop());
  expect([...samples].filter(([key, value]) => /^(holds|errors)_total/.test(key) && value > 0)).toEqual([
    ['holds_total{kind=ModelReplica,reason=InternalError}', 1],
    ['errors_total{kind=ModelReplica,reason=InternalError}', 1],
  ]);
});

describe('without it', () => {
  afterEach(cleanUp);

  const onLinux = existsSync('/proc/net/tcp') ? test : test.skip;
  onLinux('listens on one port', async () => {
    const { pid, address } = await start(['--insecure']);
    const open = readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`));
    const listening = '0A';
    const ports = ['/proc/net/tcp', '/proc/net/tcp6']
      .filter(existsSync)
      .flatMap((table) => readFileSync(table, 'utf8').split('\n'))
      .map((row) => row.trim().split(/\s+/))
      .filter((columns) => columns[3] === listening && open.includes(`socket:[${columns[9]}]`))
      .map(([, local]) => Number.parseInt(local.split(':')[1], 16));
    expect(ports).toEqual([Number(address.split(':')[1])]);
  });

  test('--debug logs one line for each call, and none of its contents', async () => {
    const server = await start(['--insecure', '--debug', '--max-recv-message-size', '1']);
    const client = connect(server);
    await reconcile(client, cluster('east', { className: 'confidential' }));
    for (const bytes of [Buffer.from([0x12, 0x7f]), Buffer.alloc(2 * 2 ** 20)])
      await sendBytes(client, bytes).catch(() => {});
    server.terminate();

    const lines = (await server.exited).output.trimEnd().split('\n').slice(1, -1);
    const [number, text] = [expect.any(Number), expect.any(String)];
    const ran = {
      level: 'debug',
      time: text,
      msg: 'Ran the function',
      kind: 'InferenceCluster',
      name: 'east',
      handler: 'InferenceCluster',
      requestBytes: number,
      responseBytes: number,
      milliseconds: number,
    };
    const failed = { level: 'error', time: text, msg: text, handler: 'None', outcome: 'Failed', error: text };
    expect(lines.map((line) => JSON.parse(line))).toEqual([
      { ...ran, outcome: 'Asking' },
      { ...ran, outcome: 'Held', reason: 'WaitingForClasses' },
      { ...failed, reason: 'DecodeFailed', requestBytes: 2, milliseconds: number },
      { ...failed, reason: 'RequestTooLarge' },
    ]);
  });
});
