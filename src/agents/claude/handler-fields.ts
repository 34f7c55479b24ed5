import { isJsonObject, type JsonObject } from '../../lib/text/json-value';
import { type Localized, localized } from '../../lib/text/localized';
import { eventInfo, isToolEvent } from './events';

export const HANDLER_TYPES = ['command', 'http', 'prompt', 'agent', 'mcp_tool'] as const;
export type HandlerType = (typeof HANDLER_TYPES)[number];

export interface ValueKind {
  accepts(value: unknown): boolean;
  expected: Localized;
}

const kind = (en: string, zh: string, accepts: ValueKind['accepts']): ValueKind => ({
  accepts,
  expected: localized(en, zh),
});
const isText = (value: unknown): value is string => typeof value === 'string';

function isUrl(value: unknown): boolean {
  try {
    return isText(value) && Boolean(new URL(value));
  } catch {
    return false;
  }
}

export function oneOf(...values: string[]): ValueKind {
  const list = values.map((value) => `"${value}"`).join(', ');
  return kind(`one of ${list}`, `${list} 之一`, (value) => values.includes(value as string));
}

export const KINDS = {
  text: kind('a string', '字符串', isText),
  filledText: kind('a string that is not empty', '非空字符串', (value) => isText(value) && value !== ''),
  flag: kind('true or false', 'true 或 false', (value) => typeof value === 'boolean'),
  number: kind('a number', '数字', (value) => typeof value === 'number'),
  count: kind('a whole number above 0', '大于 0 的整数', (value) => Number.isInteger(value) && Number(value) > 0),
  seconds: kind('a number of seconds above 0', '大于 0 的秒数', (value) => typeof value === 'number' && value > 0),
  url: kind('a complete URL', '完整的 URL', isUrl),
  list: kind('an array', '数组', Array.isArray),
  texts: kind('an array of strings', '字符串数组', (value) => Array.isArray(value) && value.every(isText)),
  object: kind('an object', '对象', isJsonObject),
  textMap: kind(
    'an object of strings',
    '值为字符串的对象',
    (value) => isJsonObject(value) && Object.values(value).every(isText),
  ),
};

const COMMON = { if: KINDS.text, timeout: KINDS.seconds, statusMessage: KINDS.text, once: KINDS.flag };
const onFailure = oneOf('continue', 'block');

interface HandlerShape {
  required: string[];
  fields: Record<string, ValueKind>;
  timeout: number;
}

/** What the client validates. It ignores any other key, and strips it when it rewrites the file. */
export const HANDLER_SHAPES: Record<HandlerType, HandlerShape> = {
  command: {
    required: ['command'],
    fields: {
      command: KINDS.text,
      args: KINDS.texts,
      shell: oneOf('bash', 'powershell'),
      ...COMMON,
      onFailure,

      async: KINDS.flag,
      asyncRewake: KINDS.flag,
      rewakeMessage: KINDS.filledText,
      rewakeSummary: KINDS.filledText,
    },
    timeout: 600,
  },
  http: {
    required: ['url'],
    fields: { url: KINDS.url, headers: KINDS.textMap, allowedEnvVars: KINDS.texts, ...COMMON, onFailure },
    timeout: 600,
  },
  prompt: {
    required: ['prompt'],
    fields: { prompt: KINDS.text, model: KINDS.text, ...COMMON, continueOnBlock: KINDS.flag },
    timeout: 30,
  },
  agent: { required: ['prompt'], fields: { prompt: KINDS.text, model: KINDS.text, ...COMMON }, timeout: 60 },
  mcp_tool: {
    required: ['server', 'tool'],
    fields: { server: KINDS.text, tool: KINDS.text, input: KINDS.object, ...COMMON, onFailure },
    timeout: 600,
  },
};

export function handlerTypeOf(handler: JsonObject): HandlerType | undefined {
  return HANDLER_TYPES.find((type) => type === handler.type);
}

export function handlerTypesOn(event: string): HandlerType[] {
  return HANDLER_TYPES.filter((type) => !eventInfo(event)?.refuses?.includes(type));
}

export function isAsync(handler: JsonObject): boolean {
  return handler.async === true || handler.asyncRewake === true;
}

/** Whether a field of the handler's type does anything on this event, given the handler's other fields. */
export function fieldApplies(field: string, event: string, handler: JsonObject): boolean {
  if (field === 'if') return isToolEvent(event);
  if (field === 'onFailure') return !isAsync(handler) && !eventInfo(event)?.neverFailsClosed;
  if (field === 'shell') return handler.args === undefined;
  return !field.startsWith('rewake') || handler.asyncRewake === true;
}

export function timeoutOf(event: string, handler: JsonObject): number {
  if (KINDS.seconds.accepts(handler.timeout)) return handler.timeout as number;
  return eventInfo(event)?.timeout ?? HANDLER_SHAPES[handlerTypeOf(handler) ?? 'command'].timeout;
}
