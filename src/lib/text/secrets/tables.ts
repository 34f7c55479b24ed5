// Secrets in a column that is named for them: in a query's result, CSV, Markdown or an INSERT.
import { isPasswordLike } from './looks';
import { NAME } from './names';
import { maskValue, type Rule, within } from './rule';

/** Column separators. Each is captured, so that a split row can be joined again. */
const SEPARATORS = [/([|│┃])/, /(\t)/, /([,;])/, /( {2,})/];
const MAX_ROW_LENGTH = 2_000;

const heading = new RegExp(`(?:${NAME}|^pass|^pwd?)$`, 'i');

/** The places, in a split row, of the cells under a secret's name. None unless every cell is a heading. */
function secretColumns(cells: string[]): number[] {
  const names = cells.map((cell) => cell.replace(/["`*]/g, '').trim().replaceAll(' ', '_'));
  if (cells.length < 3 || names.some((name, place) => place % 2 === 0 && !/^[\w.-]{0,40}$/.test(name))) return [];
  return names.flatMap((name, place) => (heading.test(name) ? place : []));
}

const maskCell = (cell: string): string => cell.replace(/[^\s`]+/, (value) => maskValue(value, isPasswordLike));

const maskRow = (cells: string[], columns: number[]): string =>
  cells.map((cell, place) => (columns.includes(place) ? maskCell(cell) : cell)).join('');

function maskColumns(text: string): string {
  let table: { separator: RegExp; width: number; columns: number[] } | undefined;
  const maskLine = (line: string): string => {
    if (line.length > MAX_ROW_LENGTH || /^[-+=─-╿|: ]+\r?$/.test(line)) return line;
    const cells = table && line.split(table.separator);
    if (table && cells?.length === table.width) return maskRow(cells, table.columns);
    const mayBeHeading = !/[(/:=]/.test(line) && /pass|pw|token|secret|key/i.test(line);
    const separator = mayBeHeading ? SEPARATORS.find((kind) => kind.test(line)) : undefined;
    const headings = separator ? line.split(separator) : [];
    const columns = secretColumns(headings);
    table = separator && columns.length > 0 ? { separator, width: headings.length, columns } : undefined;
    return line;
  };
  return text.split('\n').map(maskLine).join('\n');
}

function maskInsert(statement: string): string {
  let columns: number[] | undefined;
  return statement.replace(/(?<=\()(?:'[^']{0,500}'|\(\)|[^()']){1,500}(?=\))/g, (row) => {
    const cells = row.split(/(,)(?=(?:[^']*'[^']*')*[^']*$)/);
    if (columns) return maskRow(cells, columns);
    columns = secretColumns(cells);
    return row;
  });
}

export const TABLE_RULES: readonly Rule[] = [
  {
    trigger: ['pass', 'pw', 'token', 'secret', 'key'],
    mask: (text) => (text.includes('\n') ? maskColumns(text) : text),
  },
  within(['insert into'], String.raw`\binsert into \S{1,100} ?\([^()]{1,1000}\)\s{1,40}values[^;]{1,4000}`, {
    mask: maskInsert,
  }),
];
