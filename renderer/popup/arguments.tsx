import type { ReactElement } from 'react';
import { isJsonObject, type JsonObject } from '../../src/lib/text/json-value';
import { LongText } from '../components/code';
import { VisibleText } from '../components/visible-text';

const MAX_DEPTH = 3;
const MAX_ROWS = 100;

function Value({ value, depth }: { value: unknown; depth: number }): ReactElement {
  const size = isJsonObject(value) ? Object.keys(value).length : 0;
  if (size > 0 && depth < MAX_DEPTH) return <Arguments values={value as JsonObject} depth={depth + 1} />;
  if (typeof value === 'string' && value !== '') return <LongText>{value}</LongText>;
  const compact = JSON.stringify(value);
  return <LongText language="json">{compact.length < 60 ? compact : JSON.stringify(value, null, 2)}</LongText>;
}

/** A tool's arguments by name, with strings as the text they are. */
export function Arguments({ values, depth = 0 }: { values: JsonObject; depth?: number }): ReactElement {
  const entries = Object.entries(values);
  if (entries.length > MAX_ROWS) return <LongText language="json">{JSON.stringify(values, null, 2)}</LongText>;
  return (
    <dl className="grid grid-cols-[fit-content(45%)_minmax(0,1fr)] gap-x-3 gap-y-1 whitespace-break-spaces font-mono text-xs [overflow-wrap:anywhere]">
      {entries.map(([name, value]) => (
        <div key={name} className="contents">
          <dt className="text-muted">
            <VisibleText>{name}</VisibleText>
          </dt>
          <dd>
            <Value value={value} depth={depth} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
