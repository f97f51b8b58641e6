import { systemNamespace } from '../../api/labels.ts';
import {
  type AcceptedRoutes,
  type GatewaySettings,
  type GatewayState,
  routingKinds,
  syncGateway,
  syncRoutes,
} from '../cluster/gateway.ts';
import type { EventLoop, Task } from '../event-loop.ts';
import type { Store } from '../store.ts';

/** The control plane's Gateway, and the faults that it can be given. */
export interface SimulatedGateway {
  /** The routes that it currently sends requests by. */
  readonly acceptedRoutes: AcceptedRoutes;
  setState(state: GatewayState): void;
  /** Gives every HTTPRoute `Accepted=False` with this reason. What was accepted before keeps serving. */
  refuseRoutes(reason: string | undefined): void;
  /** Stops the controller: it accepts nothing new, and what it last accepted keeps serving. */
  pause(paused: boolean): void;
}

/**
 * The Gateway takes this long to accept a change, so that every composite is reconciled while its route's status is
 * stale.
 */
const acceptSeconds = 1;

export class ControlPlaneGateway implements SimulatedGateway {
  readonly store: Store;
  readonly gateway: GatewaySettings = {
    name: 'modelplane',
    namespace: systemNamespace,
    // The range is reserved for documentation.
    address: '192.0.2.100',
    state: 'ready',
  };
  acceptedRoutes: AcceptedRoutes = new Map();
  readonly #loop: EventLoop;
  readonly #task: Task = { name: 'gateway controller', run: this.#sync.bind(this) };
  #due = false;
  #paused = false;

  constructor(store: Store, loop: EventLoop) {
    this.store = store;
    this.#loop = loop;
    syncGateway(store, this.gateway, loop.now);
    store.watch(({ kind }) => {
      if (routingKinds.has(kind)) this.#wake();
      if (kind === 'Service' || kind === 'EndpointSlice') loop.dataPlaneVersion++;
    });
  }

  setState(state: GatewayState): void {
    this.gateway.state = state;
    this.#loop.dataPlaneVersion++;
    syncGateway(this.store, this.gateway, this.#loop.now);
  }

  refuseRoutes(reason: string | undefined): void {
    this.gateway.refusal = reason;
    this.#wake();
  }

  pause(paused: boolean): void {
    this.#paused = paused;
    this.#wake();
  }

  #wake(): void {
    if (this.#due) return;
    this.#due = true;
    this.#loop.wakeAt(this.#task, this.#loop.now + acceptSeconds * 1000);
  }

  #sync(): void {
    if (!this.#paused) {
      this.acceptedRoutes = syncRoutes(this.store, this.acceptedRoutes, this.gateway.refusal, this.#loop.now);
      this.#loop.dataPlaneVersion++;
    }
    this.#due = false;
  }
}
