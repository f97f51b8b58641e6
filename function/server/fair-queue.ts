interface Tenant {
  jobs: (() => void)[];
  /** How long its jobs have held the event loop. */
  usedMs: number;
  /** How long its last job took. */
  lastJobMs: number;
}

/** The time that a tenant will have used after its next job, if that takes as long as its last. */
function usedAfterNext({ usedMs, lastJobMs }: Tenant): number {
  return usedMs + lastJobMs;
}

/**
 * Before a job, the queue pauses for this fraction of the tenant's last job. Other tenants' requests and responses need
 * several turns of the event loop, and without a pause each turn would wait for a costly job.
 */
const pauseFraction = 0.05;

/**
 * Shares the event loop's time fairly among tenants. One job runs in each turn of the loop, so that new calls are read
 * between jobs. The next job comes from the tenant that will have used the least time once it is done.
 */
export class FairQueue {
  /** The tenants that are waiting, or have used more than their share. A turn is scheduled whenever there are any. */
  readonly #tenants = new Map<string, Tenant>();
  readonly #now: () => number;
  /**
   * The time that each tenant would have used by now under equal sharing. A new tenant starts at this value. It rises
   * with every job, or else a stream of new tenants would starve one that has used more.
   */
  #fairShareMs = 0;

  constructor(now: () => number = () => performance.now()) {
    this.#now = now;
  }

  /** The job must not throw. */
  add(name: string, job: () => void): void {
    if (this.#tenants.size === 0) this.#schedule();
    const tenant = this.#tenants.get(name);
    if (tenant) tenant.jobs.push(job);
    else this.#tenants.set(name, { jobs: [job], usedMs: this.#fairShareMs, lastJobMs: 0 });
  }

  #schedule(): void {
    setImmediate(() => {
      this.#turn();
    });
  }

  #turn(pausedFor?: Tenant): void {
    const waiting = this.#waiting();
    const tenant = waiting.reduce((least, other) =>
      usedAfterNext(other) < usedAfterNext(least) ? other : least,
    );
    const pauseMs = tenant.lastJobMs * pauseFraction;
    if (pauseMs >= 1 && tenant !== pausedFor) {
      setTimeout(() => {
        this.#turn(tenant);
      }, pauseMs);
      return;
    }
    this.#run(tenant, waiting.length);
    this.#forgetIdle();
    if (this.#tenants.size > 0) this.#schedule();
  }

  #waiting(): Tenant[] {
    return [...this.#tenants.values()].filter(({ jobs }) => jobs.length > 0);
  }

  #run(tenant: Tenant, waitingCount: number): void {
    this.#fairShareMs = Math.max(this.#fairShareMs, tenant.usedMs);
    const started = this.#now();
    tenant.jobs.shift()?.();
    tenant.lastJobMs = this.#now() - started;
    tenant.usedMs += tenant.lastJobMs;
    this.#fairShareMs += tenant.lastJobMs / waitingCount;
  }

  /**
   * An idle tenant is remembered until the waiting ones have used as much time. Otherwise it could reset its usage by
   * sending costly calls one at a time.
   */
  #forgetIdle(): void {
    if (this.#waiting().length === 0) this.#tenants.clear();
    for (const [name, { jobs, usedMs }] of this.#tenants) {
      if (jobs.length === 0 && usedMs <= this.#fairShareMs) this.#tenants.delete(name);
    }
  }
}
