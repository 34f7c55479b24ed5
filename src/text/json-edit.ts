import type { Node } from 'jsonc-parser';
import { jsonTree, nodeAt, parseJsonObject } from './json-document';
import { type JsonObject, type JsonPath, valueAt } from './json-value';

/** `set` replaces a value or adds a key. `insert` adds to an array, at the index that ends its path. */
export type JsonEdit =
  | { op: 'set'; path: JsonPath; value: unknown }
  | { op: 'insert'; path: JsonPath; value: unknown }
  | { op: 'remove'; path: JsonPath };

const end = (node: Node): number => node.offset + node.length;

const splice = (text: string, from: number, to: number, insert: string): string =>
  text.slice(0, from) + insert + text.slice(to);

const lineEnding = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

function lineIndent(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset))?.[0] ?? '';
}

function spaceBefore(text: string, offset: number): string {
  return text.slice(text.slice(0, offset).trimEnd().length, offset);
}

/** Writes a value in the file's own indent and line ending, or on one line when `indent` is null. */
function render(text: string, value: unknown, indent: string | null): string {
  if (indent === null) return JSON.stringify(value);
  const unit = indentUnit(text);
  return JSON.stringify(value, null, '\t')
    .replace(/^\t+/gm, (tabs) => unit.repeat(tabs.length))
    .replaceAll('\n', lineEnding(text) + indent);
}

/** The indent of a member that starts its own line, or null for one that shares a line. */
function ownIndent(text: string, member: Node): string | null {
  return spaceBefore(text, member.offset).includes('\n') ? lineIndent(text, member.offset) : null;
}

function addMember(text: string, container: Node, index: number, key: string | null, value: unknown): string {
  const member = (indent: string | null): string =>
    (key === null ? '' : `${JSON.stringify(key)}: `) + render(text, value, indent);
  const members = container.children ?? [];
  const neighbour = members[Math.min(index, members.length - 1)];
  if (!neighbour) {
    const owner = container.parent?.type === 'property' ? container.parent : container;
    const outer = container.parent ? ownIndent(text, owner) : '';
    const inner = `${outer}${indentUnit(text)}`;
    const eol = lineEnding(text);
    const body = outer === null ? member(null) : `${eol}${inner}${member(inner)}${eol}${outer}`;
    return splice(text, container.offset + 1, end(container) - 1, body);
  }
  const indent = ownIndent(text, neighbour);
  const separator = `,${indent === null ? spaceBefore(text, neighbour.offset) : lineEnding(text) + indent}`;
  return index < members.length
    ? splice(text, neighbour.offset, neighbour.offset, member(indent) + separator)
    : splice(text, end(neighbour), end(neighbour), separator + member(indent));
}

/** The exact inverse of `addMember`, except that a container left empty loses its inner white space. */
function removeMember(text: string, container: Node, member: Node): string {
  const members = container.children ?? [];
  const index = members.indexOf(member);
  const [previous, next] = [members[index - 1], members[index + 1]];
  if (next) return splice(text, member.offset, next.offset, '');
  if (previous) return splice(text, end(previous), end(member), '');
  return splice(text, container.offset + 1, end(container) - 1, '');
}

function editText(text: string, edit: JsonEdit): string {
  const step = edit.path.at(-1);
  const container = nodeAt(jsonTree(text).root, edit.path.slice(0, -1));
  if (step === undefined || container?.type !== (typeof step === 'number' ? 'array' : 'object')) {
    throw new Error(`Cannot edit ${JSON.stringify(edit.path)}: there is no such place`);
  }
  const target = nodeAt(container, [step]);
  if (edit.op === 'insert') return addMember(text, container, Number(step), null, edit.value);
  if (!target) {
    return edit.op === 'remove' ? text : addMember(text, container, Infinity, String(step), edit.value);
  }
  const member = target.parent?.type === 'property' ? target.parent : target;
  if (edit.op === 'set') {
    return splice(text, target.offset, end(target), render(text, edit.value, ownIndent(text, member)));
  }
  const shorter = removeMember(text, container, member);
  // An earlier duplicate of the key would otherwise come to life.
  return typeof step === 'string' ? editText(shorter, edit) : shorter;
}

function editValue(root: JsonObject, edit: JsonEdit): void {
  const container = valueAt(root, edit.path.slice(0, -1)) as object;
  const step = edit.path.at(-1) as string | number;
  if (edit.op === 'remove') {
    if (Array.isArray(container)) container.splice(Number(step), 1);
    else Reflect.deleteProperty(container, step);
    return;
  }
  const value = structuredClone(edit.value);
  if (edit.op === 'insert' && Array.isArray(container)) container.splice(Number(step), 0, value);
  else Object.defineProperty(container, step, { value, enumerable: true, writable: true, configurable: true });
}

/** Applies edits in order and leaves every other byte alone. The result is checked against the intended value. */
export function applyJsonEdits(text: string, edits: readonly JsonEdit[], name: string): string {
  const intended = parseJsonObject(text, name);
  let result = text;
  for (const edit of edits) {
    result = editText(result.trim() === '' ? `${result}{}${lineEnding(result)}` : result, edit);
    editValue(intended, edit);
  }
  if (JSON.stringify(parseJsonObject(result, name)) !== JSON.stringify(intended)) {
    throw new Error(`The edit of ${name} did not give the intended value, so it was dropped`);
  }
  return result;
}
