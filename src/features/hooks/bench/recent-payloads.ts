import { type JsonObject, stringAt } from '../../../lib/text/json-value';

const KEPT_PER_KIND = 3;
const MAX_KINDS = 100;
const MAX_RECENT_LENGTH = 32_000;

export interface RecentPayload {
  at: number;
  project: string;
  raw: JsonObject;
}

/** What is left of `room` after the value's text. It stops early, since a payload can hold megabytes. */
function roomAfter(value: unknown, room: number): number {
  if (typeof value !== 'object' || value === null) return room - (typeof value === 'string' ? value.length + 8 : 8);
  let left = room - 8;
  for (const key in value) if (left > 0) left = roomAfter((value as JsonObject)[key], left);
  return left;
}

/** The last few payloads of each event and tool. They stay in memory, and go when the app quits. */
export class RecentPayloads {
  private readonly byKind = new Map<string, RecentPayload[]>();

  add(event: string, payload: RecentPayload): void {
    if (roomAfter(payload.raw, MAX_RECENT_LENGTH) <= 0) return;
    const kind = `${event} ${stringAt(payload.raw, 'tool_name') ?? ''}`;
    const kept = [payload, ...(this.byKind.get(kind) ?? [])].slice(0, KEPT_PER_KIND);
    this.byKind.delete(kind);
    this.byKind.set(kind, kept);
    if (this.byKind.size > MAX_KINDS) this.byKind.delete(this.byKind.keys().next().value ?? '');
  }

  /** Newest first. */
  of(event: string): RecentPayload[] {
    return [...this.byKind]
      .flatMap(([kind, payloads]) => (kind.startsWith(`${event} `) ? payloads : []))
      .sort((a, b) => b.at - a.at);
  }
}
