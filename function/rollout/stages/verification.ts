import { annotation } from '../../api/labels.ts';
import { remoteObject } from '../../composition/remote-object.ts';
import type { Finding } from '../../conditions/finding.ts';
import { bounded } from '../../conditions/message.ts';
import { fitName, shortSubdomain } from '../../kube/names.ts';
import type { KubeObject } from '../../kube/object.ts';
import { isReady, judgeObject } from '../../readiness/provider-object.ts';
import { queryFor } from '../../readiness/rules.ts';
import { runOf } from '../../readiness/run-result.ts';
import { digest } from '../../util/digest.ts';
import { stringAt } from '../../util/fields.ts';
import { podSpecProblems } from '../../workloads/pod-problems.ts';
import { verificationJob, type VerificationTemplate } from '../../workloads/verification.ts';
import { verificationInputs } from '../goal.ts';
import type { Pass, Plan, StageFunction, Step } from '../pass.ts';
import { type Replica, withheld, withheldAs } from '../replica.ts';
import { urlOf } from './endpoints.ts';

export const runKeyPrefix = 'verification-';

interface Attempt {
  key: string;
  object: KubeObject;
  subject: string;
}

function attemptOn(pass: Pass, plan: Plan, template: VerificationTemplate, replica: Replica): Attempt[] {
  const { owner, own } = pass;
  const url = urlOf(owner, own, replica);
  const providerConfigName = own.clusters.get(replica.cluster)?.providerConfigName;
  if (url === undefined || providerConfigName === undefined) return [];
  const hash = digest({ inputs: verificationInputs(pass), url, retry: plan.state.consumed.retry });
  const name = fitName(`${owner.name}-verify-${hash}`, shortSubdomain);
  const namespace = stringAt(replica.observed, 'status', 'namespace') ?? owner.namespace;
  const job = verificationJob({ name, namespace }, template, url);
  const object = remoteObject(job, { providerConfigName, query: queryFor(job) });
  return [
    {
      key: `${runKeyPrefix}${hash}`,
      object,
      subject: `Job ${namespace}/${name} on cluster ${replica.cluster}`,
    },
  ];
}

/** The run under way, or else one against the first new replica that is ready. */
function chooseAttempt(pass: Pass, plan: Plan, template: VerificationTemplate): Attempt | undefined {
  const fresh = plan.replicas.filter(
    ({ current, eviction, departure }) => current && !eviction && !departure,
  );
  const attempts = (replicas: Replica[]): Attempt[] =>
    replicas.flatMap((replica) => attemptOn(pass, plan, template, replica));
  const ready = fresh.filter(({ health }) => !health.unready);
  return attempts(fresh).find(({ key }) => pass.call.observed.has(key)) ?? attempts(ready)[0];
}

function failed(message: string): Finding {
  return {
    reason: 'VerificationFailed',
    message: `${message}. To run it again, give the annotation ${annotation.retry} a new value`,
  };
}

function run(pass: Pass, plan: Plan, template: VerificationTemplate, inputs: string): Step {
  const attempt = chooseAttempt(pass, plan, template);
  const { revision } = pass.target;
  if (!attempt) {
    const message = `No replica of revision ${revision} is ready to be checked yet`;
    return { runs: new Map(), hold: { reason: 'WaitingForVerification', message } };
  }
  const verdict = judgeObject(attempt.object, pass.call.observed.get(attempt.key));
  const runs = new Map([[attempt.key, { resource: attempt.object, ready: isReady(verdict) }]]);
  const result = runOf(verdict);
  const message = bounded(`${attempt.subject} ${result.message}`, 700);
  const { state } = plan;
  // The pass is stored first and lets traffic in on the next reconcile, so that no traffic precedes its record.
  if (result.succeeded === 'True')
    return { runs, state: { ...state, verified: { revision, inputs } }, done: passed(revision) };
  if (result.succeeded === 'Unknown') return { runs, hold: { reason: 'WaitingForVerification', message } };
  if (result.refused) return { runs, fail: { reason: 'ApplyFailed', message } };

  const aborted = pass.stable && `Verification failed: ${message}`;
  const rollout = state.rollout && { ...state.rollout, aborted, failedVerification: { inputs, message } };
  return { runs, state: { ...state, rollout }, fail: failed(message) };
}

function passed(revision: string): Finding {
  return { reason: 'VerificationPassed', message: `Revision ${revision} passed` };
}

function admitted({ replicas }: Plan): Replica[] {
  return replicas.map((replica) =>
    replica.current && withheldAs(replica) === 'unverified'
      ? { ...replica, desired: withheld(replica.desired, undefined) }
      : replica,
  );
}

/** Runs the user's check against the first new replica, which takes no traffic until it has passed. */
export const verification: StageFunction = (pass, plan) => {
  const { rollout, verified } = plan.state;
  const template = pass.spec.strategy.verification?.template;
  const inputs = verificationInputs(pass);
  // A Job's pod stays for as long as its rollout, so that its log can be read.
  const runs = rollout ? plan.runs : new Map<string, never>();
  if (!template || inputs === undefined) return { replicas: admitted(plan), runs: new Map() };

  const [problem] = podSpecProblems(template.spec);
  const replicas = plan.goal.unverified ? plan.replicas : admitted(plan);
  if (problem !== undefined)
    return {
      replicas,
      fail: { reason: 'InvalidSpec', message: `spec.strategy.verification.template: ${problem}` },
    };
  if (rollout?.failedVerification?.inputs === inputs)
    return { replicas, fail: failed(rollout.failedVerification.message) };
  if (plan.goal.unverified) return run(pass, plan, template, inputs);
  if (verified?.inputs === inputs) return { replicas, runs, done: passed(verified.revision) };
  const message =
    'This check has not run on the current revision. It runs before a new revision takes traffic';
  return { replicas, runs, done: { reason: 'NotVerified', message } };
};
