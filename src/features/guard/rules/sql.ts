import { isTestDatabase } from './names';

/** The body of a function is only stored. That of a `DO` block runs, and so does the string after `EXECUTE`. */
const NOT_RUN =
  /(?:\bas\s|[(,=])\s{0,80}(\$\w*\$).*?(?:\1|$)|\b(?:execute|exec)(?: immediate| format| sp_msforeachtable)?[ (]+'([^']*)'?|\be'(?:[^'\\]|\\.)*'?|'[^']*'?|("[^"]*"|`[^`]*`)|--[^\n]*|(?<=^|\n)[ \t]*#[^\n]*|\/\*.*?(?:\*\/|$)/gis;
/** A client's own commands, and the words after which a new statement starts without a semicolon. */
const BREAKS =
  /^(?:[\\.].*|go\s*)$|\$\w*\$|\b(?:begin|then|loop|else|is not null)\s(?=\s*(?:drop|truncate|delete|alter)\s)/gim;

const DROPS =
  /^(?:drop (?:(?:foreign|external|materialized) )?(?:table|database|schema|keyspace|owned|user|role|view|function|procedure|type|extension|sequence|tablespace|measurement|series|dataset)\b|drop .* cascade$|truncate\b)/i;
const DROPPED_DATABASE = /^drop database (?:if exists )?(\S+)/i;
const DROPS_COLUMN =
  /^alter table .*?\bdrop (?!constraint|not null|default|index|key|primary|foreign|check|identity|expression)/i;
const DELETE = /(?:^|\bas \( ?)delete (?:from|\w+$)((?:[^()]|\([^()]*\))*)/i;
const DELETES_GRAPH = /^match \(\w+\) detach delete\b/i;
/** What holds no data and may be dropped to be made again, or is gone with the connection. */
const MADE = /^create (?:or replace )?(?:temp(?:orary)? table|view|function|procedure|type) (\w+)/i;
const ONE_TARGET =
  /^(?:drop (table|view|function|procedure|type)(?: if exists)?|truncate(?: table)?|delete from) (\w+)(?:\(.*\))?$/i;

const UPDATE = /^update (?:only |or \w+ )?\S+ (?:(?:as )?\w+ )?set ([^ =]+)(.*)/i;
const NARROWED = / (?:where(?! (?:1 ?= ?1|true|1)$)|limit|join|using)\b/i;

/** Filling a column that the same script adds overwrites nothing. */
function updatesAll(text: string, statements: readonly string[]): boolean {
  const [, column, rest = ''] = UPDATE.exec(text) ?? [];
  // The WHERE of a subquery chooses values, not rows.
  if (column === undefined || NARROWED.test(rest.replace(/\((?:[^()]|\([^()]*\))*\)/g, ' '))) return false;
  return !statements.some((other) => / add (?:column )?(?:if not exists )?(\S+)/i.exec(other)?.[1] === column);
}

function isDestructive(text: string): boolean {
  const rest = DELETE.exec(text)?.[1];
  const deletesAll = rest !== undefined && !NARROWED.test(rest);
  return deletesAll || DROPS.test(text) || DROPS_COLUMN.test(text) || DELETES_GRAPH.test(text);
}

/** The first statement of the scripts that would destroy data. */
export function destructiveSql(scripts: readonly string[]): string | undefined {
  const statements = scripts
    .flatMap((script) =>
      script
        .replace(
          NOT_RUN,
          (_, _tag, executed?: string, name?: string) =>
            name?.replaceAll(';', ',') ?? (executed === undefined ? ' ' : `;${executed} `),
        )
        .replace(BREAKS, ';')
        .split(';'),
    )
    .map((text) => text.replace(/\s+/g, ' ').trim())
    .filter(Boolean);
  const madeAt = new Map(statements.map((text, at) => [MADE.exec(text)?.[1], at]));
  madeAt.delete(undefined);
  // MySQL commits a DROP at once, so only a DELETE or an UPDATE is sure to be rolled back.
  const beginAt = statements.findIndex((text) => /^(?:begin|start transaction)$/i.test(text));
  const endAt = statements.findIndex((text, at) => at > beginAt && /^(?:commit|end|rollback)$/i.test(text));
  const isRolledBack = (at: number): boolean =>
    beginAt >= 0 && at > beginAt && at < endAt && /^rollback$/i.test(statements[endAt] ?? '');
  return statements.find((text, at) => {
    if (!text.includes(' ') || (isRolledBack(at) && /^(?:delete|update)/i.test(text))) return false;
    if (isTestDatabase(DROPPED_DATABASE.exec(text)?.[1] ?? '')) return false;
    if (!isDestructive(text) && !updatesAll(text, statements)) return false;
    const [, kind = 'table', name] = ONE_TARGET.exec(text) ?? [];
    const made = madeAt.get(name);
    return made === undefined || (made > at && kind.toLowerCase() === 'table');
  });
}
