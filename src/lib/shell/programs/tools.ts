import { isOneOf } from '../options';
import type { Invocation, Program } from '../reader';

const OUTPUT_OPTIONS = '-o --out --output --outfile --out-file --output-file';

/** Most programs spell "write this file" and "rewrite these files" the same way. */
export function unknownProgram(invocation: Invocation): void {
  invocation.mayChangeAnything();
  invocation.takesWrittenFiles();
  if (!invocation.args.some((word) => word.startsWith('-'))) return;
  const options = invocation.options(`${OUTPUT_OPTIONS} -c --config --ignore-path --env-file`);
  const isPath = (word: string): boolean => /[./]/.test(word) && !/[={]|:\/\//.test(word);
  invocation.touch('write', options.values(OUTPUT_OPTIONS).filter(isPath));
  if (options.has('--write --fix --in-place --inplace')) invocation.touch('write', options.operands.filter(isPath));
}

/** Rewrites the files it is given, always or with one of `flags`. */
const rewriter =
  (flags?: string): Program =>
  (invocation) => {
    const options = invocation.options('-c --config --ignore-path -l --line-length --edition');
    invocation.mayChangeAnything();
    if (flags ? options.has(flags) : !options.has('--check --diff')) invocation.touch('write', options.operands);
  };

export const TOOLS: Record<string, Program> = {
  'vi vim nvim nano pico micro hx ed ex emacs sudoedit': (invocation) =>
    invocation.touch('write', invocation.options('-c -S -u --cmd --eval').operands),
  'dos2unix unix2dos black rustfmt isort': rewriter(),
  'prettier gofmt goimports clang-format': rewriter('-w -i --write'),
  view: (invocation) => invocation.touch('read', invocation.options('-c').operands),
  'dasel json crudini': (invocation) => {
    const options = invocation.options('-f --file -e -v -t');
    const changes = options.has('-I --in-place --set --del') || isOneOf(options.operands[0], 'put delete');
    invocation.mayChangeAnything();
    invocation.touch(changes ? 'write' : 'read', options.value('-f --file') ?? options.operands[0]);
  },
  sops: (invocation) => {
    const options = invocation.options('--output --age --pgp --kms --config');
    invocation.mayChangeAnything();
    invocation.touch('write', options.has('-i --in-place') ? options.operands : options.value('--output'));
  },
  'terraform tofu': (invocation) => {
    unknownProgram(invocation);
    const plan =
      invocation.options('-out').value('-out') ?? invocation.args.find((word) => word.startsWith('-out='))?.slice(5);
    if (plan !== undefined && invocation.args.includes('-destroy')) invocation.stores(plan, '-destroy');
  },
  setfacl: (invocation) => {
    const options = invocation.options('-m -x -M -X --modify --set');
    invocation.touch('write', options.operands, { how: 'permissions', recursive: options.has('-R --recursive') });
  },
  robocopy: (invocation) => {
    const [source = '', destination = ''] = invocation.args.map((word) => word.replaceAll('\\', '/'));
    const has = (pattern: RegExp): boolean => invocation.args.some((word) => pattern.test(word));
    const options = [...(has(/^\/+(?:mir|purge)$/i) ? ['--delete'] : []), ...(has(/^\/+l$/i) ? ['-n'] : [])];
    return invocation.spawn([
      'rsync',
      '-r',
      ...options,
      `${invocation.resolve(source)}/`,
      invocation.resolve(destination),
    ]);
  },
  'sqlite duckdb': (invocation) => {
    const [file, ...statements] = invocation.options('-cmd -c -separator -init').operands;
    invocation.takesWrittenFiles();
    const script = [...statements, ...(invocation.run.files ?? []), invocation.run.stdin ?? ''].join('\n');
    const changes = /\b(?:insert|update|delete|drop|create|alter|replace|vacuum)\s/i.test(script);
    invocation.mayChangeAnything();
    if (file !== ':memory:') invocation.touch(changes ? 'write' : 'read', file);
  },
  'icacls takeown': (invocation) => {
    const has = (pattern: RegExp): boolean => invocation.args.some((word) => pattern.test(word));
    const path = invocation.args.find((word) => !/^\/\/?[a-z]+(?::\w)?$/i.test(word));
    if (has(/^\/+(?:f$|grant|deny|remove|reset|setowner|inheritance)/i)) {
      invocation.touch('write', path, { how: 'permissions', recursive: has(/^\/+[tr]$/i) });
    }
  },
};
