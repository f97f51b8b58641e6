/// <reference lib="es2024.string" />
import type { Writer } from 'protobufjs';
import { type Fields, isFields } from '../../util/fields.ts';
import { itemTag, keyTag, valueTag, valueTags } from './fields.ts';

/** protobufjs writes half a surrogate pair as invalid UTF-8, for which Go refuses the whole response. */
export function writeText(writer: Writer, text: string): Writer {
  return writer.string(text.toWellFormed());
}

function writeValue(writer: Writer, value: unknown): void {
  writer.fork();
  if (typeof value === 'string') writeText(writer.uint32(valueTags.string), value);
  else if (isFields(value)) writeStruct(writer.uint32(valueTags.struct), value);
  else if (Array.isArray(value)) writeList(writer.uint32(valueTags.list), value);
  else if (typeof value === 'number') writer.uint32(valueTags.number).double(value);
  else if (typeof value === 'boolean') writer.uint32(valueTags.bool).bool(value);
  else if (value === null) writer.uint32(valueTags.null).uint32(0);
  else throw new TypeError(`a Struct cannot hold a value of type ${typeof value}`);
  writer.ldelim();
}

function writeList(writer: Writer, items: readonly unknown[]): void {
  writer.fork();
  for (const item of items) writeValue(writer.uint32(itemTag), item);
  writer.ldelim();
}

/** Writes a google.protobuf.Struct, after its tag. */
export function writeStruct(writer: Writer, fields: Fields): void {
  writer.fork();
  for (const key of Object.keys(fields)) {
    const value = fields[key];
    if (value === undefined) continue;
    writeText(writer.uint32(itemTag).fork().uint32(keyTag), key);
    writeValue(writer.uint32(valueTag), value);
    writer.ldelim();
  }
  writer.ldelim();
}
