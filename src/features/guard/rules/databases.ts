import { isOneOf, Options } from '../../../shell/options';
import { resolvePath } from '../../../shell/paths';
import { EMBEDDED_SQL } from '../../../shell/programs/code';
import type { Run } from '../../../shell/types';
import type { Scene } from '../scene';

const SQL_CLIENTS = `${EMBEDDED_SQL} psql pgcli mysql mycli mariadb sqlite3 sqlite litecli duckdb sqlcmd invoke-sqlcmd sqlplus cqlsh clickhouse clickhouse-client cockroach snowsql bq usql turso wrangler heroku prisma supabase trino spark-sql`;
const STRINGS_AND_COMMENTS = /'[^']*'?|--[^\n]*|\/\*.*?(?:\*\/|$)/gs;
const DESTRUCTIVE_SQL =
  /^(?:do \$\w*\$ begin )?(?:drop (?:table|database|schema|keyspace|owned|user|role)\b|truncate\b|alter table .* drop (?:column|partition)\b|delete from [^ ]+(?: where (?:1 ?= ?1|true))?$)/i;
const DESTRUCTIVE_MONGO = /\.(?:dropDatabase|drop)\(\s*\)|\.(?:deleteMany|remove)\(\s*(?:\{\s*\})?\s*\)/;

/** A statement may be an argument, the value of an option, the input, or in a file that the command wrote. */
function scriptsOf({ args, stdin, files = [] }: Run): string[] {
  return [...args.map((word) => word.replace(/^--[\w-]+=|^-[ceQq](?=.)/, '')), stdin ?? '', ...files];
}

/** A temporary table goes with the connection anyway. */
function firstDestructive(statements: readonly string[]): string | undefined {
  const temporary = new Set<string | undefined>();
  for (const text of statements) {
    const created = /^create temp(?:orary)? table (\w+)/i.exec(text)?.[1];
    if (created) temporary.add(created);
    if (!text.includes(' ') || !DESTRUCTIVE_SQL.test(text)) continue;
    if (!temporary.has(/^(?:drop table(?: if exists)?|truncate(?: table)?|delete from) (\w+)$/i.exec(text)?.[1]))
      return text;
  }
  return undefined;
}

function isThrowaway(run: Run, scene: () => Scene): boolean {
  if (!isOneOf(run.program, 'sqlite* duckdb') || run.place !== 'here') return false;
  const [file = ':memory:'] = new Options(run.args, '-cmd -c -separator -init').operands;
  return file === ':memory:' || scene().isScratch(scene().locate(resolvePath(run.cwd, file)));
}

/** The statement with which a database client would destroy data. */
export function destructiveStatement(run: Run, scene: () => Scene): string | undefined {
  if (isOneOf(run.program, 'redis-cli valkey-cli keydb-cli')) {
    const [command = ''] = new Options(run.args, '-h -p -a -n -u -s --user --pass').operands;
    return /^ *flush(?:all|db)\b/im.exec(command || (run.stdin ?? ''))?.[0];
  }
  if (isOneOf(run.program, 'mongo mongosh')) {
    const code = scriptsOf(run).map((script) => script.replace(/"[^"]*"?|'[^']*'?/g, '""'));
    return DESTRUCTIVE_MONGO.exec(code.join('\n'))?.[0];
  }
  if (!isOneOf(run.program, SQL_CLIENTS) && !run.args.includes('dbshell') && !run.args.includes('dbconsole'))
    return undefined;
  if (run.program === EMBEDDED_SQL && /^\w+\(\)$/.test(run.args[0] ?? '')) return run.args[0];
  const statements = scriptsOf(run)
    .flatMap((script) =>
      script
        .replace(STRINGS_AND_COMMENTS, ' ')
        .replace(/^[\\.].*$/gm, ';')
        .split(';'),
    )
    .map((text) => text.replace(/\s+/g, ' ').trim());
  const statement = firstDestructive(statements);
  return statement !== undefined && !isThrowaway(run, scene) ? statement : undefined;
}
