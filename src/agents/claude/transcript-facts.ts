// A session's titles, model and context size, from a transcript of any length at a bounded cost.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import type { SessionFacts } from '../../core/agent-sessions';
import { tryJsonObject } from '../../lib/text/json-document';
import { type JsonObject, stringAt, valueAt } from '../../lib/text/json-value';

/** Only the latest of each fact counts, and the client repeats the titles as it goes, so the end is enough. */
const END_BYTES = 256 * 1024;
/** Where the first title is, in case the end has none. */
const START_BYTES = 64 * 1024;
const NEWLINE = 10;
const CONTEXT_PARTS = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'];

function numberAt(line: JsonObject, ...path: string[]): number {
  const value = valueAt(line, path);
  return typeof value === 'number' && value > 0 && value < 2 ** 32 ? Math.round(value) : 0;
}

function usageOf(line: JsonObject): SessionFacts | undefined {
  if (line.subtype === 'compact_boundary') {
    const contextTokens = numberAt(line, 'compactMetadata', 'postTokens');
    return contextTokens > 0 ? { contextTokens } : undefined;
  }
  const contextTokens = CONTEXT_PARTS.reduce((sum, part) => sum + numberAt(line, 'message', 'usage', part), 0);
  const model = stringAt(line.message, 'model');
  // The client words an API error as a reply of its own, which used no tokens.
  return line.type === 'assistant' && !line.isSidechain && contextTokens > 0 ? { model, contextTokens } : undefined;
}

/** Each reader is tried on the lines that hold its mark, from the last, until it gives something. */
const READERS: [mark: string, read: (line: JsonObject) => SessionFacts | false | undefined][] = [
  ['"custom-title"', (line) => line.type === 'custom-title' && { givenTitle: stringAt(line, 'customTitle') }],
  ['"ai-title"', (line) => line.type === 'ai-title' && { generatedTitle: stringAt(line, 'aiTitle') }],
  ['"usage"', usageOf],
  ['"compact_boundary"', usageOf],
];

function factsIn(lines: Buffer): SessionFacts {
  const found: { at: number; facts: SessionFacts }[] = [];
  for (const [mark, read] of READERS) {
    for (let at = lines.lastIndexOf(mark); at >= 0; ) {
      const start = lines.lastIndexOf(NEWLINE, at) + 1;
      const line = tryJsonObject(lines.toString('utf8', start, lines.indexOf(NEWLINE, at)));
      const facts = line && read(line);
      if (facts) found.push({ at, facts });
      at = facts || start === 0 ? -1 : lines.lastIndexOf(mark, start - 1);
    }
  }
  return Object.assign({}, ...found.sort((a, b) => a.at - b.at).map(({ facts }) => facts));
}

/** Up to the last line break, since the client may be in the middle of a line. */
function readLines(file: string, position: number, bytes: number): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = Buffer.allocUnsafe(bytes);
    const read = buffer.subarray(0, readSync(descriptor, buffer, 0, bytes, position));
    return read.subarray(0, read.lastIndexOf(NEWLINE) + 1);
  } finally {
    closeSync(descriptor);
  }
}

export function followTranscript(file: string): () => SessionFacts {
  let position = 0;
  let lastSize = 0;
  return () => {
    try {
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats?.isFile() || stats.size === lastSize) return {};
      if (stats.size < lastSize) position = 0;
      lastSize = stats.size;
      const from = Math.max(position, stats.size - END_BYTES);
      const early = position === 0 && from > 0 ? factsIn(readLines(file, 0, START_BYTES)) : {};
      const lines = readLines(file, from, stats.size - from);
      position = from + lines.length;
      const { givenTitle, generatedTitle } = early;
      return { givenTitle, generatedTitle, ...factsIn(lines) };
    } catch {
      return {};
    }
  };
}
