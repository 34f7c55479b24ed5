import { isUnknown } from '../../../lib/shell/marks';
import { isOneOf, Options } from '../../../lib/shell/options';
import { resolvePath } from '../../../lib/shell/paths';
import { EMBEDDED_SQL } from '../../../lib/shell/programs/code';
import { requestOf } from '../../../lib/shell/programs/network';
import type { Run } from '../../../lib/shell/types';
import type { FolderLayout } from '../folder-layout';
import { isTestDatabase } from './names';
import { destructiveSql } from './sql';

const SQL_CLIENTS = [
  `${EMBEDDED_SQL} psql pgcli mysql mysqlsh mycli mariadb sqlite3 sqlite sqlite-utils litecli duckdb sqlcmd invoke-sqlcmd`,
  'sqlplus cqlsh clickhouse clickhouse-client cockroach snowsql snow usql trino presto spark-sql hive beeline influx',
  'bq turso wrangler heroku prisma supabase pscale cypher-shell typeorm',
].join(' ');
/** Other programs run SQL under one of these subcommands. */
const SQL_SUBCOMMANDS = 'dbshell dbconsole athena rds-data redshift-data execute-sql sql:query sqlq dbal:run-sql';
const SQL_SUBCOMMAND_PAIRS = /^(?:db (?:query|cli)|(?:sql|postgres|pg) connect)\b/;
const CLICKHOUSE_URL = /:8123\b|clickhouse/;
const DESTRUCTIVE_MONGO =
  /\.(?:dropDatabase|dropAllUsers|drop)\(\s*\)|\.(?:deleteMany|remove)\(\s*(?:\)|\{\s*\})|\.updateMany\(\s*\{\s*\}|Command\(\{\s*(?:dropDatabase|drop)\s*:/;
const REDIS_VALUED = '-h -p -a -n -u -s -r -i --user --pass --cacert --cert --key --sni --cluster';
/** A query whose rows are statements, and the ways to run those. */
const GENERATED = /select\s+(?:concat\(|format\()?\s*'((?:drop|truncate) [^']{0,80})/i;

/** A statement may be an argument, the value of an option, the input, or in a file that the command wrote. */
function scriptsOf({ args, stdin, files = [] }: Run): string[] {
  const values = args.map((word) =>
    word.replace(/^--[\w-]+=|^-[a-z]{0,4}?[ceQq](?=(?:drop|truncate|delete|alter) )|^-[ceQq](?=.)/i, ''),
  );
  return [...values, stdin ?? '', ...files];
}

function isThrowaway(run: Run, layout: () => FolderLayout): boolean {
  if (!isOneOf(run.program, 'sqlite3 sqlite duckdb') || run.place !== 'here') return false;
  const [file = ':memory:'] = new Options(run.args, '-cmd -c -separator -init').operands;
  return file === ':memory:' || layout().isScratch(layout().locate(resolvePath(run.cwd, file)));
}

function redisStatement({ args, stdin = '', source }: Run): string | undefined {
  const options = new Options(args, REDIS_VALUED);
  const [command = '', script = ''] = options.operands.slice(options.has('--cluster') ? 1 : 0);
  if (/^eval$/i.test(command)) return /call\(['"]flush(?:all|db)/i.exec(script)?.[0];
  // Every key, where a pattern would choose some.
  const listsAll = /--scan *\||(?:keys|--pattern) ['"\\]?\*['"]? *[|)]/i.test(source);
  if (listsAll && /^(?:del|unlink)$/i.test(command)) return command;
  return /^ *flush(?:all|db)\b/im.exec(command || stdin)?.[0];
}

function sqlOf(run: Run): string[] {
  const { program, args } = run;
  const isClient =
    isOneOf(program, SQL_CLIENTS) ||
    args.some((word) => isOneOf(word, SQL_SUBCOMMANDS)) ||
    SQL_SUBCOMMAND_PAIRS.test(`${args[0]} ${args[1]}`);
  if (isClient) return scriptsOf(run);
  const request = requestOf(run);
  return request?.urls.some((url) => CLICKHOUSE_URL.test(url)) ? [request.body] : [];
}

/** The statement with which a database client would destroy data. */
export function destructiveStatement(run: Run, layout: () => FolderLayout): string | undefined {
  const { program, args, stdin = '', source } = run;
  if (isOneOf(program, 'redis-cli valkey-cli keydb-cli')) return redisStatement(run);
  if (isOneOf(program, 'nc ncat netcat telnet')) return /^flush(?:_all|all|db)\b/im.exec(stdin)?.[0];
  if (isOneOf(program, 'mongo mongosh')) {
    const code = scriptsOf(run).map((script) => script.replace(/"[^"]*"?|'[^']*'?/g, '""'));
    return DESTRUCTIVE_MONGO.exec(code.join('\n'))?.[0];
  }
  if (program === EMBEDDED_SQL && /^\w+\(\)$/.test(args[0] ?? '')) return args[0];
  const scripts = sqlOf(run);
  if (scripts.length === 0) return undefined;
  const runsRows = isUnknown(stdin[0] ?? '') || scripts.some((script) => script.includes('\\gexec'));
  const statement = destructiveSql(scripts) ?? (runsRows ? GENERATED.exec(source + stdin)?.[1] : undefined);
  return statement !== undefined && !isThrowaway(run, layout) ? statement : undefined;
}

/** The command names a test database, or a framework's test environment, which has one of its own. */
export function isOnTestDatabase({ program, args, environment = [] }: Run): boolean {
  if (program === 'dropdb')
    return new Options(args, '-h -p -U --host --port --username').operands.every(isTestDatabase);
  return (
    isOneOf(program, 'rails rake mix') &&
    [...environment, ...args].some((word) => /^(?:RAILS|MIX)_ENV=test$/.test(word))
  );
}
