import {
  Ready,
  type Resource,
  type Resources,
  type RunFunctionRequest,
  type State,
} from '@crossplane-org/function-sdk-typescript';
import { type KubeObject, toKubeObject } from '../../kube/object.ts';
import { setOwn } from '../../util/set-own.ts';
import { enter, keyTag, leave, nestedTag, skipField, valueTag, varintTag } from './fields.ts';
import { type Selection, StructReader } from './struct-reader.ts';

type RequestMeta = NonNullable<RunFunctionRequest['meta']>;

const allBut = (fields: Record<string, Selection | false>): Selection => ({
  fields: new Map(Object.entries(fields)),
  others: true,
});
const only = (fields: Record<string, Selection | true>): Selection => ({
  fields: new Map(Object.entries(fields)),
  others: false,
});

/**
 * managedFields is about half of an object's bytes, and nothing here reads it. It is skipped in an object's own
 * metadata, and in the copy of a remote object that a provider-kubernetes Object keeps in its status.
 */
const metadata = allBut({ managedFields: false });
const observedFields = allBut({
  metadata,
  status: allBut({ atProvider: allBut({ manifest: allBut({ metadata }) }) }),
});
/**
 * The pod templates of looked-up ModelReplicas are skipped, since only their devices and status matter. Those replicas
 * belong to every team, so one team's huge templates could otherwise push the others' requests over the limit on
 * values.
 */
const requiredFields = allBut({
  metadata,
  spec: allBut({ engines: allBut({ members: allBut({ template: false }) }) }),
});
const identityFields = only({
  apiVersion: true,
  kind: true,
  metadata: only({ name: true, namespace: true }),
});

/** How to read each field of a message, by tag. The rest are skipped. */
type Handlers = Partial<Record<number, () => unknown>>;

function readFields({ reader }: StructReader, handlers: Handlers): void {
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    const handler = handlers[tag];
    if (handler) handler();
    else skipField(reader, tag);
  }
}

function readNested(input: StructReader, handlers: Handlers): void {
  input.count();
  const outer = enter(input.reader);
  readFields(input, handlers);
  leave(input.reader, outer);
}

/** An entry may leave out a value that is empty, and `absent` is then what it holds. */
function readEntry<T>(input: StructReader, map: Record<string, T>, read: () => T, absent: T): void {
  let key = '';
  let value = absent;
  readNested(input, { [keyTag]: () => (key = input.text()), [valueTag]: () => (value = read()) });
  setOwn(map, key, value);
}

function emptyResource(): Resource {
  return { resource: undefined, connectionDetails: {}, ready: Ready.READY_UNSPECIFIED };
}

function readResource(input: StructReader, selection?: Selection): Resource {
  const result = emptyResource();
  const readBytes = (): Buffer => Buffer.from(input.reader.bytes());
  readNested(input, {
    [nestedTag(1)]: () => (result.resource = input.struct(selection)),
    [nestedTag(2)]: () => {
      readEntry(input, result.connectionDetails, readBytes, Buffer.alloc(0));
    },
    // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- a proto3 enum takes any number
    [varintTag(3)]: () => (result.ready = input.reader.int32()),
  });
  return result;
}

function readState(input: StructReader, selection?: Selection): State {
  const state: State = { composite: undefined, resources: {} };
  const read = (): Resource => readResource(input, selection);
  readNested(input, {
    [nestedTag(1)]: () => (state.composite = read()),
    [nestedTag(2)]: () => {
      readEntry(input, state.resources, read, emptyResource());
    },
  });
  return state;
}

function readAnswer(input: StructReader, answers: Record<string, Resources>): void {
  const read = (): Resources => {
    const items: Resource[] = [];
    readNested(input, { [nestedTag(1)]: () => items.push(readResource(input, requiredFields)) });
    return { items };
  };
  readEntry(input, answers, read, { items: [] });
}

function readMeta(input: StructReader): RequestMeta {
  const { reader } = input;
  const meta: RequestMeta = { tag: '', capabilities: [] };
  const readCapability = (): void => {
    input.count();
    // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- a proto3 enum takes any number
    meta.capabilities.push(reader.int32());
  };
  readNested(input, {
    [nestedTag(1)]: () => (meta.tag = input.text()),
    [varintTag(2)]: readCapability,
    [nestedTag(2)]: () => {
      const outer = enter(reader);
      while (reader.pos < reader.len) readCapability();
      leave(reader, outer);
    },
  });
  return meta;
}

/**
 * The request as the SDK's codec would give it, less what the function never reads: credentials, schemas,
 * managedFields, and the pod templates of required replicas. Throws `OverLimit`, or another error if the bytes are
 * no request.
 */
export function decodeRequest(bytes: Buffer): RunFunctionRequest {
  const input = new StructReader(bytes);
  const [extraResources, requiredResources] = [{}, {}];
  const request: RunFunctionRequest = {
    meta: undefined,
    observed: undefined,
    desired: undefined,
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Crossplane 1.x knows only this field
    extraResources,
    requiredResources,
    credentials: {},
    requiredSchemas: {},
  };
  readFields(input, {
    [nestedTag(1)]: () => (request.meta = readMeta(input)),
    [nestedTag(2)]: () => (request.observed = readState(input, observedFields)),
    [nestedTag(3)]: () => (request.desired = readState(input)),
    [nestedTag(4)]: () => (request.input = input.struct()),
    [nestedTag(5)]: () => (request.context = input.struct()),
    [nestedTag(6)]: () => {
      readAnswer(input, extraResources);
    },
    [nestedTag(8)]: () => {
      readAnswer(input, requiredResources);
    },
  });
  return request;
}

/** The composite's identity, without reading the rest. It is blank if it can't be read. */
export function peekComposite(bytes: Buffer): KubeObject {
  const input = new StructReader(bytes);
  let composite: unknown;
  const readComposite = (): unknown => (composite = readResource(input, identityFields).resource);
  try {
    readFields(input, {
      [nestedTag(2)]: () => {
        readNested(input, { [nestedTag(1)]: readComposite });
      },
    });
  } catch {
    // `decodeRequest` meets the same fault, and reports it.
  }
  return toKubeObject(composite);
}
