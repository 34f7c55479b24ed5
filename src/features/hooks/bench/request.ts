import { tryJsonObject } from '../../../lib/text/json-document';
import { isJsonObject, type JsonObject, valueAt } from '../../../lib/text/json-value';

function filledIn(value: unknown, payload: JsonObject): unknown {
  if (Array.isArray(value)) return value.map((item) => filledIn(item, payload));
  if (isJsonObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, filledIn(item, payload)]));
  if (typeof value !== 'string') return value;
  return value.replace(/\$\{([\w.]+)\}/g, (_, path: string) => {
    const found = valueAt(payload, path.split('.')) ?? '';
    return typeof found === 'string' ? found : JSON.stringify(found);
  });
}

/** What a prompt, agent or mcp_tool hook would send. Undefined for the types that the bench runs. */
export function requestOf(handler: JsonObject, payloadText: string): string | undefined {
  const payload = tryJsonObject(payloadText) ?? {};
  if (handler.type === 'mcp_tool') {
    return JSON.stringify(
      { server: handler.server, tool: handler.tool, arguments: filledIn(handler.input ?? {}, payload) },
      null,
      2,
    );
  }
  if (handler.type !== 'prompt' && handler.type !== 'agent') return undefined;
  const [prompt, json] = [String(handler.prompt ?? ''), JSON.stringify(payload)];
  return prompt.includes('$ARGUMENTS')
    ? prompt.replaceAll('$ARGUMENTS', () => json)
    : `${prompt}\n\nARGUMENTS: ${json}`;
}
