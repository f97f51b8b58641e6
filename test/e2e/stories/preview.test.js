import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parse, stringify } from 'yaml';
import { dumpCommand } from '../../../function/cli/preview/live/dump.ts';
import { deployment, gpuClass, service } from '../../support/manifests.js';
import { plainCluster } from '../harness/fleets.js';
import { stackFolder } from '../harness/servers.js';
import { story } from '../harness/story.js';
import { kubectl } from '../stack/kubernetes.js';

story(
  "preview --fleet starts from kubectl's output, and blocks what the real fleet blocks",
  async (fleet) => {
    const chat = (image) => deployment({ gpus: 8, image });
    const neighbour = deployment({ name: 'other', inNamespace: 'neighbours', gpus: 8 });
    await fleet.start(
      gpuClass(),
      plainCluster('east', { nodes: 2 }),
      chat('engine:v1'),
      neighbour,
      service(),
    );

    const [, ...args] = dumpCommand.split(' ');
    const dump = parse(await kubectl(stackFolder, join(stackFolder, 'control-plane.kubeconfig'), ...args));
    const items = dump.items.filter(({ metadata }) =>
      (metadata.namespace ?? metadata.name).startsWith(fleet.scope.id),
    );
    expect(new Set(items.map(({ kind }) => kind))).toEqual(
      new Set([
        'InferenceClass',
        'InferenceCluster',
        'ModelDeployment',
        'ModelReplica',
        'ModelEndpoint',
        'ModelService',
        'ConfigMap',
      ]),
    );
    const [fleetFile, editFile] = ['fleet', 'edit'].map((name) =>
      join(stackFolder, 'logs', `${fleet.scope.name(name)}.yaml`),
    );
    writeFileSync(fleetFile, stringify({ ...dump, items }));
    writeFileSync(editFile, stringify(fleet.scope.outward(chat('engine:v2'))));
    const command = ['dist/cli.js', 'preview', '-o', 'json', '--fleet', fleetFile, editFile];
    const { code, stdout, stderr } = await promisify(execFile)(process.execPath, command).catch(
      (error) => error,
    );
    expect({ code, notices: stderr.match(/^notice.*/gm) }).toEqual({ code: 5, notices: null });
    const [{ reason, message, fewestServing }] = JSON.parse(stdout).verdict.deployments;
    expect([reason, fewestServing]).toEqual(['RolloutBlocked', 1]);

    await fleet.apply(chat('engine:v2'));
    const predicted = { type: 'Stalled', reason, message: message.replaceAll(fleet.scope.name(''), '') };
    await fleet.until('ModelDeployment', 'chat', ({ status }) =>
      expect(status.conditions).toContainEqual(expect.objectContaining(predicted)),
    );
  },
);
