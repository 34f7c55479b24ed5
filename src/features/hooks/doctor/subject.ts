import type { HandlerType } from '../../../agents/claude/handler-fields';
import type { JsonObject, JsonPath } from '../../../lib/text/json-value';
import type { Objection, Surroundings } from './finding';
import type { HookReading } from './hook-reading';

/** A handler that the client accepts, with all that the rules ask about it. */
export interface Subject extends HookReading {
  event: string;
  matcher?: string;
  handler: JsonObject;
  type: HandlerType;
  path: JsonPath;
  surroundings: Surroundings;
}

export type Rule = (subject: Subject) => Objection | Objection[] | false | undefined;

export const at = ({ path }: Subject, field: string): JsonPath => [...path, field];
