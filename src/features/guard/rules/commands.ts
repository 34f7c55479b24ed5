import { DOWNLOAD, isUnknown, spell } from '../../../shell/marks';
import { isOneOf, Options } from '../../../shell/options';
import type { Run } from '../../../shell/types';
import type { BuiltInId } from '../catalog';
import { type CommandPattern, compileCommand, isRehearsal, matchesCommand } from '../patterns';
import type { Policy } from '../policy';
import type { Scene } from '../scene';
import type { Match } from '../types';
import { destructiveStatement } from './databases';
import { gitRule } from './git';
import { DISK_DEVICE } from './names';

/** By rule and program: arguments in the syntax of the person's own command rules. */
const COMMANDS: Partial<Record<BuiltInId, Record<string, string[]>>> = {
  infrastructure: {
    'terraform tofu terragrunt': [
      'destroy',
      '{run,run-all} destroy',
      'apply {-destroy,--destroy,-replace,--replace}',
      'state rm',
      'workspace delete',
    ],
    pulumi: ['{destroy,down}', 'stack rm'],
    'cdk cdktf vagrant': ['destroy'],
    'serverless sls sst': ['remove'],
    'sam eksctl kops kind minikube colima multipass': ['delete'],
    'k3d talosctl': ['cluster {delete,destroy}'],
    kubeadm: ['reset'],
    'argocd flux': ['{delete,uninstall}', 'app delete'],
    virsh: ['{undefine,vol-delete,pool-delete}'],
    'kafka-topics kafka-topics.sh': ['--delete'],
    's3cmd mc': ['{rm,del,rb}'],
    'kubectl oc': ['{delete,drain}', 'replace --force', 'apply --prune'],
    helm: ['{uninstall,delete,del,un}'],
    'docker podman nerdctl': [
      'volume {rm,remove,prune}',
      'system prune --volumes',
      'system reset',
      'compose {down,rm} {-v,--volumes}',
    ],
    'docker-compose podman-compose': ['{down,rm} {-v,--volumes}'],
    aws: ['s3 {rm,rb}', 's3 sync --delete', '* {delete-*,batch-delete-*,terminate-*,purge-*,schedule-key-deletion}'],
    'gcloud az doctl hcloud linode-cli oci': ['** {delete,delete-batch,destroy,purge,terminate}', 'storage rm'],
    doctl: ['** {rm,del}'],
    gsutil: ['{rm,rb}', 'rsync -d'],
    rclone: ['{purge,delete}'],
    gh: ['{repo,release} delete'],
    heroku: ['{apps:destroy,apps:delete,destroy,addons:destroy}'],
    'fly flyctl': ['destroy', '{apps,volumes,volume,machine,machines} {destroy,delete}'],
    vercel: ['{rm,remove}', 'project {rm,remove}'],
    netlify: ['sites:delete'],
    'wrangler railway': ['delete', '{d1,r2,kv,volume} ** delete'],
    'zfs zpool': ['destroy'],
  },
  databases: {
    'dropdb dropuser': [''],
    mysqladmin: ['drop'],
    pg_restore: ['{-c,--clean}'],
    mongorestore: ['--drop'],
    bq: ['rm'],
    heroku: ['pg:reset'],
    firebase: ['{firestore:delete,database:remove}'],
    supabase: ['db reset', 'projects delete'],
    turso: ['db destroy'],
    prisma: ['migrate reset', 'db push {--force-reset,--accept-data-loss}'],
    'rails rake': ['{db:drop*,db:reset,db:purge*,db:migrate:reset,db:truncate_all,db:schema:load}'],
    'sequelize sequelize-cli typeorm': ['{db:drop,schema:drop,db:migrate:undo:all}'],
    'mikro-orm': ['{schema:drop,schema:fresh} {-r,--run}', 'migration:fresh'],
    knex: ['migrate:rollback --all'],
    'drizzle-kit': ['push --force'],
    'sqlx diesel': ['{database,db} {drop,reset}'],
    cargo: ['sqlx {database,db} {drop,reset}'],
    'sea-orm-cli': ['migrate {fresh,refresh,reset}'],
    'migrate dbmate': ['drop', 'down {-all,--all}'],
    goose: ['reset', '{postgres,mysql,sqlite3,mssql,clickhouse} * reset'],
    atlas: ['schema clean'],
    alembic: ['downgrade base'],
    flask: ['db downgrade base'],
    liquibase: ['{drop-all,dropAll}'],
    mix: ['{ecto.drop,ecto.reset}'],
    php: ['*artisan {migrate:fresh,migrate:reset,migrate:refresh,db:wipe}', '*console doctrine:database:drop'],
    'python python3': ['*manage.py {flush,reset_db}', '*manage.py migrate * zero'],
    'manage.py django-admin': ['{flush,reset_db}', 'migrate * zero'],
    flyway: ['clean'],
    dotnet: ['ef database drop'],
  },
  disks: {
    diskutil: ['{erase*,zeroDisk,randomDisk,secureErase,partitionDisk,reformat}', 'apfs {delete*,erase*}'],
    'format-volume clear-disk remove-partition initialize-disk diskpart lvremove vgremove': [''],
    format: ['?:'],
    badblocks: ['-w'],
    hdparm: ['--security-erase*'],
    nvme: ['{format,sanitize}'],
  },
  'claude-settings': {
    claude: ['config {set,add,remove,rm}', '{plugin,plugins} {install,uninstall,enable,disable}'],
  },
};

const compiled = new Map<string, { rule: BuiltInId; pattern: CommandPattern }[]>();
const KNOWN = new Set(Object.values(COMMANDS).flatMap((table) => Object.keys(table).join(' ').split(' ')));

/** Of the listed programs, those that take `-h` for a host need a value after it. */
function asksForHelp({ program, args }: Run): boolean {
  if (program !== 'aws') return args.at(-1) === '-h';
  return (args.at(-1) === 'help' && args.at(-2)?.[0] !== '-') || args.includes('--generate-cli-skeleton');
}

function listedRule(run: Run): BuiltInId | undefined {
  const { program } = run;
  if (!KNOWN.has(program) || asksForHelp(run)) return undefined;
  const entries =
    compiled.get(program) ??
    Object.entries(COMMANDS).flatMap(([rule, table]) =>
      Object.entries(table)
        .flatMap(([programs, patterns]) => (isOneOf(program, programs) ? patterns : []))
        .map((args) => ({ rule: rule as BuiltInId, pattern: compileCommand(`${program} ${args}`) })),
    );
  compiled.set(program, entries);
  return entries.find(({ pattern }) => matchesCommand(pattern, run))?.rule;
}

/** These are harmless on an image file, and when they only list. */
function changesDisk({ program, args }: Run): boolean {
  const options = new Options(args);
  if (!args.some((word) => DISK_DEVICE.test(word) || word.startsWith('/dev/') || isUnknown(word[0] ?? '')))
    return false;
  if (program === 'wipefs') return options.has('-a --all -o') && !options.has('-n --no-act');
  if (program === 'cryptsetup') return args.some((word) => isOneOf(word, 'luksFormat luksErase erase'));
  if (isOneOf(program, 'mk* newfs* blkdiscard pvcreate')) return true;
  return !options.has('-l --list -p --print -d --dump') && !args.includes('print');
}

const DISK_TOOLS =
  'mkfs* mke2fs mkswap mkntfs mkdosfs newfs* blkdiscard pvcreate wipefs cryptsetup fdisk sfdisk cfdisk gdisk sgdisk parted';

const LOOKING_OPTIONS = '--json* --csv --limit* --follow --project* --session* --since* --until* --outcome* --tool*';

/** The arguments of the `hooktray` command, also when it is started by its file. */
function hooktrayArguments({ program, args }: Run): readonly string[] | undefined {
  if (program === 'hooktray') return args;
  return program === 'node' && /hooktray\S*\/cli\.cjs$|bin\/hooktray$/i.test(args[0] ?? '') ? args.slice(1) : undefined;
}

/** Whatever is not known to only look counts, so that a new subcommand or option is covered from the start. */
function changesHooktray(args: readonly string[], stdin: string | undefined): boolean {
  const options = new Options(args);
  const [subcommand] = options.operands;
  if (subcommand === 'check' || options.has('-h -V --version')) return false;
  if (subcommand === 'undo') return options.has('--yes') || stdin !== undefined;
  const given = options.separatorAt === undefined ? args : args.slice(0, args.indexOf('--'));
  return (
    !isOneOf(subcommand, 'log backups doctor') ||
    given.some((word) => word.startsWith('--') && !isOneOf(word, LOOKING_OPTIONS))
  );
}

const deletesRepository = ({ args }: Run): boolean =>
  args.some((word) => /^(?:-X|--method=)?DELETE$/.test(word)) &&
  args.some((word) => /^\/?repos\/[^/]+\/[^/]+$/.test(word));

function builtInRule(run: Run, scene: () => Scene): BuiltInId | undefined {
  if (run.program === 'git') return run.place === 'container' ? undefined : gitRule(run, scene);
  if (run.program === 'gh' && deletesRepository(run)) return 'infrastructure';
  const own = hooktrayArguments(run);
  if (own) return changesHooktray(own, run.stdin) ? 'hooktray' : undefined;
  if (isOneOf(run.program, DISK_TOOLS)) return changesDisk(run) ? 'disks' : undefined;
  return listedRule(run);
}

/** The rules that go by a program and its arguments. */
export function matchRun(run: Run, policy: Policy, scene: () => Scene): Match[] {
  const matched = run.source;
  if (run.program.includes(DOWNLOAD)) return [{ rule: 'run-download', matched, subject: matched }];
  const statement = destructiveStatement(run, scene);
  const builtIn = statement === undefined ? builtInRule(run, scene) : 'databases';
  const rules = policy.commandRules
    .filter(({ command }) => command && matchesCommand(command, run))
    .map(({ id }) => id);
  if (builtIn) rules.push(builtIn);
  if (rules.length === 0 || isRehearsal(run)) return [];
  const words = spell([run.program, ...run.args].join(' '));
  // A statement that came as input is part of what an exception has to name.
  const suffix = statement === undefined || words.includes(statement) ? '' : ` <<< ${spell(statement)}`;
  return rules.map((rule) => ({
    rule,
    matched: matched.includes(statement ?? '') ? matched : matched + suffix,
    subject: words + suffix,
  }));
}
