import type { Node } from 'jsonc-parser';
import { jsonTree, nodeAt, parseJsonObject } from './json-document';
import { type JsonObject, type JsonPath, valueAt } from './json-value';

/**
 * `set` replaces a value or adds a key. `insert` adds to an array, at the index that ends its path. `rename` gives
 * a key a name that its object does not have yet; neither name may be an integer, since objects reorder those.
 */
export type JsonEdit =
  | { op: 'set'; path: JsonPath; value: unknown }
  | { op: 'insert'; path: JsonPath; value: unknown }
  | { op: 'rename'; path: JsonPath; key: string }
  | { op: 'remove'; path: JsonPath };

export interface Splice {
  from: number;
  to: number;
  insert: string;
}

const end = (node: Node): number => node.offset + node.length;

const splice = (from: number, to: number, insert: string): Splice => ({ from, to, insert });

export function applySplice(text: string, { from, to, insert }: Splice): string {
  return text.slice(0, from) + insert + text.slice(to);
}

const lineEnding = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

export const indentUnitOf = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

function lineIndent(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset))?.[0] ?? '';
}

function spaceBefore(text: string, offset: number): string {
  return text.slice(text.slice(0, offset).trimEnd().length, offset);
}

/** Writes a value in the file's own indent and line ending, or on one line when `indent` is null. */
function render(text: string, value: unknown, indent: string | null): string {
  if (indent === null) return JSON.stringify(value);
  const unit = indentUnitOf(text);
  return JSON.stringify(value, null, '\t')
    .replace(/^\t+/gm, (tabs) => unit.repeat(tabs.length))
    .replaceAll('\n', lineEnding(text) + indent);
}

/** The indent of a member that starts its own line, or null for one that shares a line. */
function ownIndent(text: string, member: Node): string | null {
  return spaceBefore(text, member.offset).includes('\n') ? lineIndent(text, member.offset) : null;
}

function addMember(text: string, container: Node, index: number, key: string | null, value: unknown): Splice {
  const member = (indent: string | null): string =>
    (key === null ? '' : `${JSON.stringify(key)}: `) + render(text, value, indent);
  const members = container.children ?? [];
  const neighbour = members[Math.min(index, members.length - 1)];
  if (!neighbour) {
    const owner = container.parent?.type === 'property' ? container.parent : container;
    const outer = container.parent ? ownIndent(text, owner) : '';
    const inner = `${outer}${indentUnitOf(text)}`;
    const eol = lineEnding(text);
    const body = outer === null ? member(null) : `${eol}${inner}${member(inner)}${eol}${outer}`;
    return splice(container.offset + 1, end(container) - 1, body);
  }
  const indent = ownIndent(text, neighbour);
  const separator = `,${indent === null ? spaceBefore(text, neighbour.offset) : lineEnding(text) + indent}`;
  return index < members.length
    ? splice(neighbour.offset, neighbour.offset, member(indent) + separator)
    : splice(end(neighbour), end(neighbour), separator + member(indent));
}

/** The exact inverse of `addMember`, except that a container left empty loses its inner white space. */
export function removeMember(container: Node, member: Node): Splice {
  const members = container.children ?? [];
  const index = members.indexOf(member);
  const [previous, next] = [members[index - 1], members[index + 1]];
  if (next) return splice(member.offset, next.offset, '');
  if (previous) return splice(end(previous), end(member), '');
  return splice(container.offset + 1, end(container) - 1, '');
}

/** The next splice that an edit needs, and whether the edit must be made again for a duplicate of its key. */
function planEdit(text: string, root: Node | undefined, edit: JsonEdit): { change?: Splice; again?: boolean } {
  const step = edit.path.at(-1);
  const container = nodeAt(root, edit.path.slice(0, -1));
  if (step === undefined || container?.type !== (typeof step === 'number' ? 'array' : 'object')) {
    throw new Error(`Cannot edit ${JSON.stringify(edit.path)}: there is no such place`);
  }
  if (edit.op === 'insert') return { change: addMember(text, container, Number(step), null, edit.value) };
  const target = nodeAt(container, [step]);
  if (!target)
    return edit.op === 'set' ? { change: addMember(text, container, Infinity, String(step), edit.value) } : {};
  const member = target.parent?.type === 'property' ? target.parent : target;
  if (edit.op === 'set') {
    return { change: splice(target.offset, end(target), render(text, edit.value, ownIndent(text, member))) };
  }
  // An earlier duplicate of the key would otherwise take effect.
  const again =
    member !== target && container.children?.find((other) => other.children?.[0]?.value === step) !== member;
  if (edit.op === 'remove') return { change: removeMember(container, member), again };
  return { change: splice(member.offset, end(member.children?.[0] ?? member), JSON.stringify(edit.key)), again };
}

/** Edits that go from the end of the text towards its start share one parse, so a long run of them stays fast. */
function editText(original: string, edits: readonly JsonEdit[]): string {
  let text = original;
  let root: Node | undefined;
  /** `root` still describes the text before this offset. */
  let intact = -1;
  for (const edit of edits) {
    for (let again: boolean | undefined = true; again; ) {
      const replaced = edit.op === 'set' && nodeAt(root, edit.path);
      const touched = replaced || nodeAt(root, edit.path.slice(0, -1));
      if (!touched || end(touched) > intact) root = jsonTree(text).root;
      const plan = planEdit(text, root, edit);
      again = plan.again;
      intact = plan.change?.from ?? -1;
      if (plan.change) text = applySplice(text, plan.change);
    }
  }
  return text;
}

function define(container: object, key: string | number, value: unknown): void {
  Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
}

function editValue(root: JsonObject, edit: JsonEdit): void {
  const container = valueAt(root, edit.path.slice(0, -1)) as object;
  const step = edit.path.at(-1) as string | number;
  if (edit.op === 'remove') {
    if (Array.isArray(container)) container.splice(Number(step), 1);
    else Reflect.deleteProperty(container, step);
    return;
  }
  if (edit.op === 'rename') {
    for (const [key, value] of Object.entries(container)) {
      Reflect.deleteProperty(container, key);
      define(container, key === step ? edit.key : key, value);
    }
    return;
  }
  const value = structuredClone(edit.value);
  if (edit.op === 'insert' && Array.isArray(container)) container.splice(Number(step), 0, value);
  else define(container, step, value);
}

/** Applies edits in order and leaves every other byte alone. The result is checked against the intended value. */
export function applyJsonEdits(text: string, edits: readonly JsonEdit[], name: string): string {
  const intended = parseJsonObject(text, name);
  if (edits.length === 0) return text;
  const result = editText(text.trim() === '' ? `${text}{}${lineEnding(text)}` : text, edits);
  for (const edit of edits) editValue(intended, edit);
  if (JSON.stringify(parseJsonObject(result, name)) !== JSON.stringify(intended)) {
    throw new Error(`The edit of ${name} did not give the intended value, so it was dropped`);
  }
  return result;
}
