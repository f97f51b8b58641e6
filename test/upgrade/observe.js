/**
 * Runs a simulator through stages, and notes what a user would see. The recorder does this with the release's
 * simulator and the gate with today's, so nothing here may import from function/.
 */

const servingLabel = 'modelplane.ai/serving';
const keyAnnotation = 'crossplane.io/composition-resource-name';

const describe = ({ kind, metadata: { namespace, name } }) =>
  `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
const isLive = ({ metadata }) => !metadata.deletionTimestamp;
const engineOf = (pod) => pod.spec.containers.find(({ name }) => name === 'engine');

export const clusterNames = (sim) => sim.list('InferenceCluster').map(({ metadata }) => metadata.name);

export function enginePods(sim) {
  return clusterNames(sim).flatMap((cluster) =>
    sim
      .cluster(cluster)
      .pods()
      .filter((pod) => engineOf(pod) && !pod.terminating)
      .map((pod) => ({ ...pod, cluster, image: engineOf(pod).image })),
  );
}

/** What exists, as descriptions by uid. An object that is deleted and made again has a new uid. */
function inventory(sim) {
  const composed = sim.list().flatMap((object) => {
    const key = object.metadata.annotations?.[keyAnnotation];
    return key && isLive(object) ? [[object.metadata.uid, `${describe(object)} as ${key}`]] : [];
  });
  const remote = clusterNames(sim).flatMap((cluster) =>
    sim
      .cluster(cluster)
      .objects()
      .filter(isLive)
      .map((object) => [object.metadata.uid, `${describe(object)} on ${cluster}`]),
  );
  const pods = enginePods(sim).map(({ uid, name, cluster }) => [uid, `${name} on ${cluster}`]);
  return { pods: new Map(pods), composed: new Map(composed), remote: new Map(remote) };
}

/** Each ModelService's shares of traffic, by replica or outside endpoint. Failing requests are under `error`. */
function trafficOf(sim) {
  return sim.list('ModelService').flatMap(({ metadata }) =>
    Array.from(sim.traffic(metadata), ([destination, share]) => ({
      service: metadata.name,
      destination,
      share,
    })),
  );
}

function totals(entries) {
  const sums = new Map();
  for (const [key, amount] of entries) sums.set(key, (sums.get(key) ?? 0) + amount);
  return Object.fromEntries([...sums.keys()].sort().map((key) => [key, Math.round(sums.get(key))]));
}

/** What `kubectl get` says of each composite that a user made. Messages are left out, since they may be reworded. */
function statuses(sim, conditionTypes) {
  const composites = ['InferenceCluster', 'ModelCache', 'ModelDeployment', 'ModelService'].flatMap((kind) =>
    sim.list(kind),
  );
  return Object.fromEntries(
    composites.map((composite) => {
      const { conditions, rollout, verification, weights } = composite.status;
      const states = conditions
        .filter(({ type }) => conditionTypes.includes(type))
        .map(({ type, status, reason }) => [type, `${status}/${reason}`]);
      return [describe(composite), { ...Object.fromEntries(states), rollout, verification, weights }];
    }),
  );
}

/** How things stand, in terms that depend neither on where new replicas are placed nor on what they are called. */
export function stateOf(sim, conditionTypes = ['Ready', 'Synced', 'Stalled', 'Verified']) {
  const pods = enginePods(sim);
  const ready = pods.filter((pod) => pod.ready);
  const imagesBehind = (destination) => {
    const images = ready
      .filter(({ labels }) => labels[servingLabel] === destination)
      .map(({ image }) => image);
    return [...new Set(images)].sort().join(' and ') || destination;
  };
  return {
    pods: totals(pods.map(({ image, ready }) => [ready ? image : `${image}, not ready`, 1])),
    trafficPercent: totals(
      trafficOf(sim).map(({ service, destination, share }) => [
        `${service} to ${imagesBehind(destination)}`,
        100 * share,
      ]),
    ),
    statuses: statuses(sim, conditionTypes),
  };
}

/** An action is plain data, so that a fixture can hold it: a merge patch, or a fault on a cluster. */
export function act(sim, { ref, patch, cluster, fault, argument }) {
  if (patch) sim.patch(ref, patch);
  else sim.cluster(cluster)[fault](argument);
}

/** Give `onChange` to a simulator, and then run the stages on that simulator. */
export function createObserver() {
  let look;

  function* runStages(sim, stages) {
    const original = inventory(sim);
    const knownPods = new Set(original.pods.keys());
    for (const { actions = [], seconds } of stages) {
      const seen = { podsCreated: 0, fewestServing: Infinity, failingServices: [] };
      let version;
      look = () => {
        if (version === sim.dataPlaneVersion) return;
        version = sim.dataPlaneVersion;
        const created = enginePods(sim).filter(({ uid }) => !knownPods.has(uid));
        for (const { uid } of created) knownPods.add(uid);
        seen.podsCreated += created.length;
        const traffic = trafficOf(sim);
        const failing = traffic.filter(({ destination }) => destination === 'error');
        seen.fewestServing = Math.min(seen.fewestServing, traffic.length - failing.length);
        seen.failingServices = [
          ...new Set([...seen.failingServices, ...failing.map(({ service }) => service)]),
        ];
      };
      look();
      for (const action of actions) act(sim, action);
      sim.advance(seconds);

      const current = inventory(sim);
      const goneFrom = (group) =>
        [...original[group]]
          .filter(([uid, text]) => current[group].get(uid) !== text)
          .map(([, text]) => text);
      const gone = { pods: goneFrom('pods'), composed: goneFrom('composed'), remote: goneFrom('remote') };
      yield { ...seen, gone, state: stateOf(sim) };
    }
  }

  return { onChange: () => look?.(), runStages };
}
