import { isOneOf } from '../options';
import type { Call, Program } from '../reader';

const OUTPUT_OPTIONS = '-o --out --output --outfile --out-file --output-file';

/** Most programs spell "write this file" and "rewrite these files" the same way. */
export function unknownProgram(call: Call): void {
  call.mayChangeAnything();
  call.takesWrittenFiles();
  if (!call.args.some((word) => word.startsWith('-'))) return;
  const options = call.options(`${OUTPUT_OPTIONS} -c --config --ignore-path --env-file`);
  const isPath = (word: string): boolean => /[./]/.test(word) && !/[={]|:\/\//.test(word);
  call.touch('write', options.values(OUTPUT_OPTIONS).filter(isPath));
  if (options.has('--write --fix --in-place --inplace')) call.touch('write', options.operands.filter(isPath));
}

/** Rewrites the files it is given, always or with one of `flags`. */
const rewriter =
  (flags?: string): Program =>
  (call) => {
    const options = call.options('-c --config --ignore-path -l --line-length --edition');
    call.mayChangeAnything();
    if (flags ? options.has(flags) : !options.has('--check --diff')) call.touch('write', options.operands);
  };

const openssl: Program = (call) => {
  const options = call.options('-in -out -keyout');
  const [subcommand] = call.args;
  const isSafe = call.args.some((word) => isOneOf(word, '-pubout -pubin -check -modulus -nokeys'));
  const showsKey = isOneOf(subcommand, 'rsa ec pkey pkcs8 pkcs12 enc base64') && !isSafe && !options.has('-out');
  if (showsKey) call.touch('read', options.values('-in'));
  call.touch('write', options.values('-out -keyout'));
};

export const TOOLS: Record<string, Program> = {
  'vi vim nvim nano ed ex emacs': (call) => call.touch('write', call.options('-c -S -u --cmd --eval').operands),
  'dos2unix unix2dos black rustfmt isort': rewriter(),
  'prettier gofmt goimports clang-format': rewriter('-w -i --write'),
  openssl,
  gpg: (call) => {
    unknownProgram(call);
    const keys = `${call.reader.context.home}/.gnupg`;
    if (call.options().has('--export-secret*')) call.touch('read', keys);
    if (call.options().has('--delete-secret*')) call.touch('delete', keys);
  },
  gh: (call) => {
    unknownProgram(call);
    const [group, action, ...files] = call.options('-d --desc -f --filename').operands;
    if (group === 'gist' && action === 'create') call.touch('read', files);
  },
  vercel: (call) => {
    unknownProgram(call);
    const [group, action, file = '.env.local'] = call.options('--environment').operands;
    if (group === 'env' && action === 'pull') call.touch('write', file);
  },
  setfacl: (call) => {
    const options = call.options('-m -x -M -X --modify --set');
    call.touch('write', options.operands, { how: 'permissions', recursive: options.has('-R --recursive') });
  },
  robocopy: (call) => {
    const [source = '', destination = ''] = call.args.map((word) => word.replaceAll('\\', '/'));
    const has = (pattern: RegExp): boolean => call.args.some((word) => pattern.test(word));
    const options = [...(has(/^\/+(?:mir|purge)$/i) ? ['--delete'] : []), ...(has(/^\/+l$/i) ? ['-n'] : [])];
    return call.spawn(['rsync', '-r', ...options, `${call.resolve(source)}/`, call.resolve(destination)]);
  },
  'ssh-keygen': (call) => {
    const options = call.options('-f -t -b -C -N -P -R -F -E -m');
    if (options.has('-l -y -F -R -e -L')) return;
    const key = `${call.reader.context.home}/.ssh/id_${options.value('-t') ?? 'ed25519'}`;
    call.touch('write', options.value('-f') ?? key);
  },
  'sqlite duckdb': (call) => {
    const [file, ...statements] = call.options('-cmd -c -separator -init').operands;
    call.takesWrittenFiles();
    const script = [...statements, ...(call.run.files ?? []), call.run.stdin ?? ''].join('\n');
    const changes = /\b(?:insert|update|delete|drop|create|alter|replace|vacuum)\s/i.test(script);
    call.mayChangeAnything();
    if (file !== ':memory:') call.touch(changes ? 'write' : 'read', file);
  },
  'icacls takeown': (call) => {
    const has = (pattern: RegExp): boolean => call.args.some((word) => pattern.test(word));
    const path = call.args.find((word) => !/^\/\/?[a-z]+(?::\w)?$/i.test(word));
    if (has(/^\/+(?:f$|grant|deny|remove|reset|setowner|inheritance)/i)) {
      call.touch('write', path, { how: 'permissions', recursive: has(/^\/+[tr]$/i) });
    }
  },
};
