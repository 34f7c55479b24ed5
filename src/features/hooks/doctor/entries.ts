import { EVENT_NAMES, isEventName } from '../../../agents/claude/events';
import { HANDLER_TYPES, type HandlerType } from '../../../agents/claude/handler-fields';
import { isJsonObject, type JsonObject, type JsonPath } from '../../../lib/text/json-value';

/** Something that was meant as a handler, wherever it was put. */
export interface Entry {
  /** Spelled as the client does. */
  event: string;
  handler: JsonObject;
  path: JsonPath;
  matcher: unknown;
  matcherPath: JsonPath;
  /** The handlers of its group, on the first of them. */
  group?: unknown[];
  /** It is where the client looks for handlers. */
  isInPlace: boolean;
}

const letters = (name: string): string => name.replace(/[^a-z]/gi, '').toLowerCase();

export const eventMeantBy = (name: string): string | undefined =>
  isEventName(name) ? name : EVENT_NAMES.find((event) => letters(event) === letters(name));

export function guessType(handler: JsonObject): HandlerType | undefined {
  const written = typeof handler.type === 'string' ? handler.type.toLowerCase() : undefined;
  if (handler.type !== undefined) return HANDLER_TYPES.find((type) => type === written);
  return 'command' in handler ? 'command' : 'url' in handler ? 'http' : undefined;
}

/** A value that should have been in a list stands for a list of one. */
const itemsOf = (value: unknown, path: JsonPath): [unknown, JsonPath][] =>
  Array.isArray(value) ? value.map((item, index) => [item, [...path, index]]) : [[value, path]];

function entriesOf(event: string, groups: unknown, path: JsonPath, isEventInPlace: boolean): Entry[] {
  return itemsOf(groups, path).flatMap(([group, groupPath]): Entry[] => {
    if (!isJsonObject(group)) return [];
    const { matcher, ...flat } = group;
    const common = { event, matcher, matcherPath: [...groupPath, 'matcher'] };
    if (group.hooks === undefined) {
      const type = guessType(flat);
      // A matcher's rule cannot move into the `if` of a handler that has no group yet.
      return type
        ? [{ ...common, handler: { ...flat, type }, path: groupPath, group: [undefined], isInPlace: false }]
        : [];
    }
    const isInPlace = isEventInPlace && Array.isArray(groups) && Array.isArray(group.hooks);
    const handlers = Array.isArray(group.hooks) ? group.hooks : [undefined];
    return itemsOf(group.hooks, [...groupPath, 'hooks'])
      .flatMap(([handler, path]) => (isJsonObject(handler) ? [{ ...common, handler, path, isInPlace }] : []))
      .map((entry, index) => (index === 0 ? { ...entry, group: handlers } : entry));
  });
}

/** Misplaced handlers are included, so that a fault in a file's shape hides none of those inside it. */
export function entriesIn(settings: JsonObject = {}): Entry[] {
  const inside = Object.entries(isJsonObject(settings.hooks) ? settings.hooks : {}).flatMap(([name, groups]) => {
    const event = eventMeantBy(name);
    return event ? entriesOf(event, groups, ['hooks', name], event === name) : [];
  });
  const outside = Object.keys(settings).filter(isEventName);
  return inside.concat(outside.flatMap((event) => entriesOf(event, settings[event], [event], false)));
}
