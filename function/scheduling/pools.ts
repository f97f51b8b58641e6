import type { GpuPool } from '../api/inference-cluster.ts';
import type { EngineTemplate, MemberTemplate } from '../api/model-deployment.ts';
import type { DeviceRequest, Engine, Member } from '../api/model-replica.ts';
import { withoutUndefined } from '../util/fields.ts';
import { claimsOf } from './claims.ts';
import { type Match, matchDevices, oncePerHardware, type Unmet } from './devices.ts';
import { type Claim, hasRoom } from './ledger.ts';
import { isRejection, type Rejection } from './rejection.ts';

/** An engine as it would run on one pool. */
export interface Option {
  pool: GpuPool;
  engine: Engine;
  claims: readonly Claim[];
}

/** For each engine, the pools that suit it, in the cluster's order. */
export type Options = readonly (readonly Option[])[];

function unmetRejection(engine: EngineTemplate, { need, error, perNode }: Unmet): Rejection {
  const request = `request ${need.name} of engine ${engine.name}`;
  const fix = "correct the member's nodeSelector";
  if (error !== undefined)
    return { category: 'selectorError', cause: `a selector error in ${request}: ${error}`, fix };
  if (perNode === undefined) return { category: 'devices', cause: `no device matching ${request}`, fix };
  return {
    category: 'devices',
    cause: `${perNode} devices per node where ${request} needs ${need.count}`,
    fix,
  };
}

function placedMember(
  { role, worker, template }: MemberTemplate,
  pool: GpuPool,
  matches: readonly Match[],
): Member {
  const requests = matches.flatMap(({ need, device: { claim, deviceClassName } }): DeviceRequest[] =>
    claim === 'DRA' && deviceClassName !== undefined ? [{ ...need, deviceClassName }] : [],
  );
  const deviceRequests = requests.length > 0 ? requests : undefined;
  return withoutUndefined({ role, worker, template, nodePoolName: pool.name, deviceRequests });
}

function matchEngine(template: EngineTemplate, pool: GpuPool): Option | Rejection {
  const members: Member[] = [];
  for (const member of template.members) {
    const matches = matchDevices(member.nodeSelector?.devices ?? [], pool);
    if (!Array.isArray(matches)) return unmetRejection(template, matches);
    members.push(placedMember(member, pool, matches));
  }
  if (!members.some(({ deviceRequests }) => deviceRequests)) {
    return {
      category: 'devices',
      cause: `only synthetic devices for engine ${template.name}, which must claim one`,
    };
  }
  const engine = { ...template, members };
  return { pool, engine, claims: claimsOf([engine], [pool], true) };
}

function optionOn(template: EngineTemplate, pool: GpuPool): Option | Rejection {
  const found = oncePerHardware(template, pool, () => matchEngine(template, pool));
  if (isRejection(found)) return found;
  const members = found.engine.members.map((member) => ({ ...member, nodePoolName: pool.name }));
  const claims = found.claims.map((claim) => ({ ...claim, pool: pool.name }));
  return { pool, engine: { ...found.engine, members }, claims };
}

function optionsOfEngine(template: EngineTemplate, pools: readonly GpuPool[]): Option[] | Rejection {
  const results = pools.map((pool) => optionOn(template, pool));
  const matching = results.filter((result): result is Option => !isRejection(result));

  // A member that can claim somewhere would run without its devices on a pool where it claims nothing.
  const claims = ({ engine }: Option, position: number): boolean =>
    engine.members[position]?.deviceRequests !== undefined;
  const options = matching.filter((option) =>
    template.members.every(
      (_, position) => claims(option, position) || !matching.some((other) => claims(other, position)),
    ),
  );
  if (options.length > 0) return options;

  const rejections = results.filter(isRejection);
  return (
    rejections.find(({ category }) => category !== 'selectorError') ??
    rejections[0] ?? {
      category: 'devices',
      cause: `no pool on which all of engine ${template.name} claims devices`,
    }
  );
}

/** Matches hardware alone: what is in use plays no part. */
export function optionsFor(
  engines: readonly EngineTemplate[],
  pools: readonly GpuPool[],
): Options | Rejection {
  if (pools.length === 0)
    return { category: 'cluster', cause: 'no node pools', fix: "set the cluster's spec.nodePools" };
  const options: Option[][] = [];
  for (const engine of engines) {
    const result = optionsOfEngine(engine, pools);
    if (isRejection(result)) return result;
    options.push(result);
  }
  return options;
}

/** Gives each engine, in order, its first pool with room. All of them fit, or none is placed. */
export function fit(options: Options, existing: readonly Claim[]): Option[] | Rejection {
  const chosen: Option[] = [];
  for (const candidates of options) {
    const earlier = chosen.flatMap(({ claims }) => claims);
    const option = candidates.find(({ pool, claims }) => hasRoom(pool, existing, [...earlier, ...claims]));
    if (!option) {
      return {
        category: 'capacity',
        cause: `too few free devices for engine ${candidates[0]?.engine.name ?? ''}`,
        fix: "add nodes to a cluster's spec.nodePools or lower spec.replicas",
      };
    }
    chosen.push(option);
  }
  return chosen;
}
