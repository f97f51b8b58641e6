import { type Resource, RunFunctionResponse, type State } from '@crossplane-org/function-sdk-typescript';
import protobuf, { type Writer } from 'protobufjs/minimal.js';
import { perObject } from '../../util/memo.ts';
import { keyTag, nestedTag, valueTag, varintTag } from './fields.ts';
import { writeStruct, writeText } from './struct-writer.ts';

function writeMap<T>(
  writer: Writer,
  field: number,
  map: Record<string, T>,
  write: (value: T) => unknown,
): void {
  for (const [key, value] of Object.entries(map)) {
    writeText(writer.uint32(nestedTag(field)).fork().uint32(keyTag), key).uint32(valueTag);
    write(value);
    writer.ldelim();
  }
}

function writeResource(writer: Writer, { resource, connectionDetails, ready }: Resource): void {
  writer.fork();
  if (resource) writeStruct(writer.uint32(nestedTag(1)), resource);
  writeMap(writer, 2, connectionDetails, (bytes) => writer.bytes(bytes));
  writer.uint32(varintTag(3)).int32(ready).ldelim();
}

function writeState(writer: Writer, { composite, resources }: State): void {
  writer.fork();
  if (composite) writeResource(writer.uint32(nestedTag(1)), composite);
  writeMap(writer, 2, resources, (resource) => {
    writeResource(writer, resource);
  });
  writer.ldelim();
}

/**
 * Our writer encodes the two fields that hold Structs, which are nearly all the bytes, and the SDK's codec the others.
 * The result is remembered, because a response is encoded once to check its size and again to be sent.
 */
export const encodeResponse = perObject(
  ({ desired, context, ...otherFields }: RunFunctionResponse): Buffer => {
    const writer = protobuf.Writer.create();
    if (desired) writeState(writer.uint32(nestedTag(2)), desired);
    if (context) writeStruct(writer.uint32(nestedTag(4)), context);
    return Buffer.concat([
      RunFunctionResponse.encode({ ...otherFields, desired: undefined }).finish(),
      writer.finish(true),
    ]);
  },
);
