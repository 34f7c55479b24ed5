import { parseShell } from '../bash/parse';
import { UNKNOWN } from '../marks';
import { isOneOf, Options } from '../options';
import type { Call, Program } from '../reader';

const ASSIGNMENT = /^(\w+)=(.*)$/s;

function spawnWithEnvironment(call: Call, words: readonly string[]): string {
  const scope = call.scope.fork();
  let start = 0;
  for (; start < words.length; start++) {
    const [, name, value = ''] = ASSIGNMENT.exec(words[start] as string) ?? [];
    if (name === undefined) break;
    scope.set(name, [value]);
  }
  return call.spawn(words.slice(start), scope);
}

/** Runs what follows its own options and `skipped` operands. */
const prefix =
  (valued = '', skipped = 0): Program =>
  (call) =>
    spawnWithEnvironment(call, call.options(valued, true).operands.slice(skipped));

/** `prisma@latest` runs prisma. */
const spawnPackage = (call: Call, [name = '', ...args]: readonly string[]): string =>
  call.spawn([name.replace(/(?<=.)@[^/]*$/, ''), ...args]);

const INSTALLED_PROGRAMS =
  'rimraf prettier supabase wrangler cdk prisma typeorm knex sequelize sequelize-cli drizzle-kit mikro-orm dbmate';

/** A tool that runs a program after a subcommand, as `uv run` does. Anything else it does is its own affair. */
const runner =
  (subcommands: string, valued = ''): Program =>
  (call) => {
    call.mayChangeAnything();
    const [subcommand, ...rest] = call.options(valued, true).operands;
    if (isOneOf(subcommand, subcommands)) return spawnPackage(call, new Options(rest, valued, true).operands);
    // Yarn and pnpm also run an installed program by its name alone.
    if (isOneOf(call.run.program, 'yarn pnpm') && isOneOf(subcommand, INSTALLED_PROGRAMS)) {
      return call.spawn([subcommand as string, ...rest]);
    }
  };

const afterSeparator: Program = (call) => {
  call.mayChangeAnything();
  if (call.args.includes('--')) return call.spawn(call.args.slice(call.args.indexOf('--') + 1));
};

/** The text of the script that an interpreter is given as a file, or on its input. */
export function scriptText(call: Call, file: string | undefined): string | undefined {
  return file === undefined || isOneOf(file, '- /dev/stdin') ? call.run.stdin : call.contentOf(file);
}

const shell: Program = (call) => {
  const options = call.options('-o -O --rcfile --init-file', true);
  const [first, ...rest] = options.operands;
  if (options.has('-n --version')) return;
  if (options.has('-c')) return call.script(first ?? '', rest.length > 0 ? rest : undefined);
  const script = scriptText(call, options.has('-s') ? undefined : first);
  if (script !== undefined) return call.script(script, [first ?? UNKNOWN, ...rest]);
  call.mayChangeAnything();
  // Its inside stays unseen, but a rule may name it.
  if (first !== undefined && !options.has('-s')) return call.spawn(options.operands);
};

const CONTAINER_VALUED =
  '-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --entrypoint --platform --mount -l';

const DOCKER_VALUED = '-f --file -p --project-name --profile --env-file -H --host --context --project-directory';

const container: Program = (call) => {
  const scope = call.elsewhere('container');
  let words = call.options(DOCKER_VALUED, true).operands;
  if (isOneOf(words[0], 'compose container')) words = new Options(words.slice(1), DOCKER_VALUED, true).operands;
  if (!isOneOf(words[0], 'exec run')) return;
  return call.spawn(new Options(words.slice(1), CONTAINER_VALUED, true).operands.slice(1), scope);
};

export const WRAPPERS: Record<string, Program> = {
  'sudo doas pkexec': (call) => {
    const options = call.options('-u -g -h -p -C -D -R -T -U --user --group --chdir', true);
    if (options.has('-l -v')) return;
    if (options.operands.length === 0 && options.has('-s -i')) return call.spawn(['sh']);
    return spawnWithEnvironment(call.in(options.value('-D --chdir')), options.operands);
  },
  'env cross-env': (call) => {
    const options = call.options('-u --unset -C --chdir -S --split-string', true);
    const words = [...(options.value('-S --split-string')?.split(/\s+/) ?? []), ...options.operands];
    return spawnWithEnvironment(call.in(options.value('-C --chdir')), words[0] === '-' ? words.slice(1) : words);
  },
  'nohup setsid busybox unbuffer chronic shx wsl': prefix('-d'),
  exec: prefix('-a'),
  'time gtime': prefix('-f -o --format --output'),
  'nice ionice': prefix('-n -c --adjustment'),
  'stdbuf caffeinate strace xvfb-run': prefix('-i -o -e -t -w -s'),
  'timeout gtimeout': prefix('-s -k --signal --kill-after', 1),
  'repeat taskset chrt': prefix('', 1),
  flock: (call) => {
    const [, ...command] = call.options('-w -E --timeout', true).operands;
    return command[0] === '-c' ? call.script(command[1] ?? '') : call.spawn(command);
  },
  watch: (call) => call.script(call.options('-n --interval', true).operands.join(' ')),
  'su runuser': (call) =>
    call.script(call.options('-c --command -s').value('-c --command') ?? call.run.stdin ?? UNKNOWN),
  'k3s k0s microk8s': prefix(),
  'concurrently hyperfine': (call) => {
    const options = call.options('-n --names -c -w --warmup -r --runs -p --prepare --export-json --export-markdown');
    call.mayChangeAnything();
    for (const script of [...options.values('--prepare'), ...options.operands]) call.script(script);
  },
  tmux: (call) => {
    const [subcommand, ...rest] = call.options('-L -S -f', true).operands;
    const words = new Options(rest, '-t -s -n -c -x -y -e', true).operands;
    call.mayChangeAnything();
    // Keys may be meant for any program, so text that is not a command is no cause to ask.
    const script = words.filter((word) => !isOneOf(word, 'Enter C-m')).join(' ');
    if (isOneOf(subcommand, 'new* split* send*') && !parseShell(script).script.errors) call.script(script);
  },
  'sh bash zsh dash ksh ash': shell,
  'npx bunx pnpx uvx': (call) => {
    call.mayChangeAnything();
    const options = call.options('-p --package --from --with -c --call', true);
    const script = options.value('-c --call');
    return script === undefined ? spawnPackage(call, options.operands) : call.script(script);
  },
  'npm pnpm yarn': runner('exec dlx x', '--filter -C --dir --prefix -w --workspace --cwd'),
  'uv poetry pipenv pdm hatch pipx conda mamba micromamba': runner(
    'run',
    '--with --python -p -n --name --project --extra',
  ),
  bundle: runner('exec'),
  'dotenv dotenvx op doppler aws-vault mise direnv infisical railway': afterSeparator,
  'docker podman nerdctl docker-compose': container,
  'kubectl oc': (call) => {
    const scope = call.elsewhere('container');
    if (call.args.includes('--')) return call.spawn(call.args.slice(call.args.indexOf('--') + 1), scope);
  },
  ssh: (call) => {
    const valued = '-i -p -o -l -F -J -L -R -D -b -c -E -S -W';
    const [, ...afterHost] = call.options(valued, true).operands;
    const script = new Options(afterHost, valued, true).operands.join(' ') || call.run.stdin;
    return call.evaluate(script ?? '', call.elsewhere('host'));
  },
};
