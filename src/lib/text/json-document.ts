import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { isJsonObject, type JsonObject, type JsonPath } from './json-value';
import { Problem } from './problem';

const BOM = '\uFEFF';

/** A space in place of a byte order mark keeps every offset. */
export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? ` ${text.slice(1)}` : text;
}

/** Turns offsets into lines and columns, counted from 1. Each look-up is a binary search. */
export function positionsIn(text: string): (offset: number) => { line: number; column: number } {
  const starts = [text.startsWith(BOM) ? 1 : 0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return (offset) => {
    let line = 0;
    for (let step = 2 ** Math.floor(Math.log2(starts.length)); step >= 1; step /= 2) {
      if ((starts[line + step] ?? Infinity) <= offset) line += step;
    }
    return { line: line + 1, column: Math.max(0, offset - (starts[line] ?? 0)) + 1 };
  };
}

/** The syntax tree, as far as it can be read, and what strict JSON objects to. */
export function jsonTree(text: string): { root: Node | undefined; errors: ParseError[] } {
  const errors: ParseError[] = [];
  return { root: parseTree(withoutBom(text), errors, { disallowComments: true }), errors };
}

function syntaxProblem(text: string, name: string): Problem {
  const [error] = jsonTree(text).errors;
  const offset = error?.offset ?? 0;
  const before = text.slice(0, offset).trimEnd();
  const trailingComma = before.endsWith(',') && /[\]}]/.test(text.charAt(offset));
  const code = error ? printParseErrorCode(error.error) : 'InvalidSymbol';
  const { line, column } = positionsIn(text)(trailingComma ? before.length - 1 : offset);
  const words = code.replace(/\B(?=[A-Z])/g, ' ').toLowerCase();
  const [en, zh] = trailingComma
    ? ['a trailing comma', '多余的逗号']
    : code === 'InvalidCommentToken'
      ? ['a comment', '注释']
      : [words, '语法错误'];
  return new Problem(
    `${name} is not valid JSON: ${en} at line ${line}, column ${column}. Correct it and try again.`,
    `${name} 不是有效的 JSON：第 ${line} 行第 ${column} 列有${zh}。请修正后重试。`,
  );
}

/** Reads a settings-like file: strict JSON with an object at the top. A blank file is an empty object. */
export function parseJsonObject(text: string, name: string): JsonObject {
  if (text.trim() === '') return {};
  let value: unknown;
  try {
    value = JSON.parse(withoutBom(text));
  } catch {
    throw syntaxProblem(text, name);
  }
  if (isJsonObject(value)) return value;
  throw new Problem(`${name} must hold a JSON object ({ … }).`, `${name} 的内容必须是 JSON 对象（{ … }）。`);
}

/** The same, or undefined where the text is not such a file. */
export function tryJsonObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = text.trim() === '' ? {} : JSON.parse(withoutBom(text));
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Of duplicate keys the last counts, as in `JSON.parse`. */
export function nodeAt(root: Node | undefined, path: JsonPath): Node | undefined {
  return path.reduce<Node | undefined>((node, step) => {
    if (typeof step === 'number') return node?.type === 'array' ? node.children?.[step] : undefined;
    if (node?.type !== 'object') return undefined;
    return node.children?.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
  }, root);
}
