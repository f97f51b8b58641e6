import { at, numberAt } from '../../util/fields.ts';
import { setConditions, type StoredCondition } from '../conditions.ts';
import type { Stored } from '../store.ts';
import { type ControllerContext, omitZero, podTemplate } from './controller.ts';

const defaultBackoffLimit = 6;

function endings(succeeded: boolean): StoredCondition[] {
  const [types, reason, message] = succeeded
    ? [['SuccessCriteriaMet', 'Complete'], 'CompletionsReached', 'Reached expected number of succeeded pods']
    : [['FailureTarget', 'Failed'], 'BackoffLimitExceeded', 'Job has reached the specified backoff limit'];
  return types.map((type) => ({ type, status: 'True', reason, message }));
}

/** Runs one pod at a time, with no delay between attempts. Finished pods stay until the Job goes. */
export function syncJob(job: Stored, { store, pods, now }: ControllerContext): void {
  const { name } = job.metadata;
  const attempts = pods.copiesOf(job);
  const succeeded = attempts.filter(({ outcome }) => outcome === 'Succeeded').length;
  const failed = attempts.filter(({ outcome }) => outcome === 'Failed').length;
  const finished = succeeded > 0 || failed > (numberAt(job.spec, 'backoffLimit') ?? defaultBackoffLimit);
  if (!finished && attempts.length === failed) {
    pods.create({ owner: job, revision: '', slot: '', gangScheduled: false }, [
      podTemplate(`${name}-${failed}`, at(job.spec, 'template'), { 'batch.kubernetes.io/job-name': name }),
    ]);
  }
  store.writeStatus(job, {
    active: finished ? undefined : 1,
    succeeded: omitZero(succeeded),
    failed: omitZero(failed),
    conditions: finished ? setConditions(job.status, endings(succeeded > 0), now) : undefined,
  });
}
