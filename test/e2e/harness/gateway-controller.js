import { sameJson } from '../../../function/util/digest.ts';
import { Controller } from './controller.js';

const controllerName = 'e2e.test/gateway-controller';

function condition(type, { metadata }, problem) {
  return {
    type,
    status: problem ? 'False' : 'True',
    reason: problem ?? type,
    message: '',
    observedGeneration: metadata.generation,
    lastTransitionTime: metadata.creationTimestamp,
  };
}

/** Pretends to be a Gateway API implementation, on either cluster. It writes status and carries no traffic. */
export class GatewayController extends Controller {
  #gateways = new Set();
  #refusal;
  #paused = false;

  constructor(client, signal) {
    super(client, signal, () => this.#reportOnRoutes());
  }

  async watchNamespace(namespace, backendKinds) {
    for (const kind of ['HTTPRoute', ...backendKinds]) await this.watch({ kind, namespace });
  }

  /** Gives every route `Accepted=False` with this reason, or with none accepts them again. */
  refuseRoutes(reason) {
    this.#refusal = reason;
    this.wake();
  }

  /** While it is paused, each route keeps the status that it has. */
  pause(paused) {
    this.#paused = paused;
    this.wake();
  }

  async addGateway({ name, namespace }, address) {
    const listener = {
      name: 'http',
      protocol: 'HTTP',
      port: 80,
      allowedRoutes: { namespaces: { from: 'All' } },
    };
    const gateway = await this.client.apply({
      apiVersion: 'gateway.networking.k8s.io/v1',
      kind: 'Gateway',
      metadata: { name, namespace },
      spec: { gatewayClassName: 'pretend', listeners: [listener] },
    });
    const holding = (...types) => types.map((type) => condition(type, gateway));
    await this.client.patchStatus(gateway, {
      addresses: [{ type: 'IPAddress', value: address }],
      conditions: holding('Accepted', 'Programmed'),
      listeners: [
        {
          name: 'http',
          attachedRoutes: 0,
          supportedKinds: [],
          conditions: holding('Accepted', 'Programmed', 'ResolvedRefs'),
        },
      ],
    });
    this.#gateways.add(`${namespace}/${name}`);
    this.wake();
  }

  async #reportOnRoutes() {
    for (const route of this.all('HTTPRoute')) {
      if (this.#paused) return;
      const { namespace } = route.metadata;
      const exists = ({ kind, name }) =>
        this.all(kind).some(({ metadata }) => metadata.name === name && metadata.namespace === namespace);
      const resolved = route.spec.rules.flatMap(({ backendRefs = [] }) => backendRefs).every(exists);
      const conditions = [
        condition('Accepted', route, this.#refusal),
        condition('ResolvedRefs', route, resolved ? undefined : 'BackendNotFound'),
      ];
      const parents = route.spec.parentRefs
        .filter((parent) => this.#gateways.has(`${parent.namespace ?? namespace}/${parent.name}`))
        .map((parentRef) => ({ parentRef, controllerName, conditions }));
      if (!sameJson(parents, route.status?.parents ?? [])) {
        await this.client.patchStatus(route, { parents });
      }
    }
  }
}
