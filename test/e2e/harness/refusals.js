/** These make an API server refuse or delay what is created in one namespace. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { apiVersion } from '../../support/manifests.js';
import { eventually } from '../stack/eventually.js';
import { controlPlane, stackFolder } from './servers.js';

/** Uses up a quota, and returns what lifts it. No quota controller runs, so this writes its status too. */
export async function forbidMore(client, namespace, resource) {
  const hard = { [resource]: '0' };
  const metadata = { name: 'used-up', namespace };
  const quota = await client.apply({ apiVersion: 'v1', kind: 'ResourceQuota', metadata, spec: { hard } });
  await client.patchStatus(quota, { hard, used: hard });
  return () => client.delete(quota);
}

/** Stores the namespace's next two ModelReplicas only when both have been sent, so neither's author saw the other. */
export async function forceReplicaRace(fleet, namespace) {
  const [key, cert] = ['tls.key', 'tls.crt'].map((file) => readFileSync(join(stackFolder, 'server', file)));
  const waiting = [];
  const names = new Set();
  let isInForce = false;
  const server = createServer({ key, cert }, async (incoming, outgoing) => {
    const { request, ...review } = await json(incoming);
    const allow = () =>
      outgoing.end(JSON.stringify({ ...review, response: { uid: request.uid, allowed: true } }));
    isInForce = true;
    if (request.dryRun) return allow();
    waiting.push(allow);
    if (names.add(request.name).size > 1) for (const release of waiting.splice(0)) release();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  fleet.ended.addEventListener('abort', () => server.close().closeAllConnections());

  await controlPlane.apply({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: namespace },
    webhooks: [
      {
        name: 'race.e2e.test',
        clientConfig: {
          url: `https://127.0.0.1:${server.address().port}`,
          caBundle: btoa(controlPlane.access.ca),
        },
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
        rules: [
          {
            apiGroups: ['modelplane.ai'],
            apiVersions: ['*'],
            operations: ['CREATE'],
            resources: ['modelreplicas'],
          },
        ],
        admissionReviewVersions: ['v1'],
        sideEffects: 'NoneOnDryRun',
        timeoutSeconds: 30,
      },
    ],
  });
  const member = {
    nodePoolName: 'gpus',
    template: {},
    deviceRequests: [{ name: 'gpu', deviceClassName: 'gpu' }],
  };
  const spec = { clusterName: 'east', engines: [{ name: 'main', members: [member] }] };
  const probe = { apiVersion, kind: 'ModelReplica', metadata: { name: 'probe', namespace }, spec };
  await eventually(async () => {
    await controlPlane.create(probe, { dryRun: 'All' });
    expect(isInForce).toBe(true);
  });
}
