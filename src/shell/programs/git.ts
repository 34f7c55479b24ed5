import { SOME } from '../marks';
import { isOneOf, Options } from '../options';
import { baseName, isWithin, resolvePath } from '../paths';
import type { Program } from '../reader';
import { below } from '../search';
import type { Run } from '../types';
import { land, patchedFiles } from './files';

const VALUED: Record<string, string> = {
  checkout: '-b -B --orphan',
  switch: '-c -C',
  restore: '-s --source',
  clean: '-e --exclude',
  push: '-o --push-option --repo',
  clone: '-b --branch --depth -o --origin -c --config --filter --reference -j',
  worktree: '-b -B',
  stash: '-m --message',
  config: '-f --file',
  log: '--output',
  diff: '--output',
  show: '--output',
};

const READ_ONLY =
  'status log diff show blame grep ls-files ls-tree ls-remote rev-parse rev-list describe shortlog cat-file merge-base show-ref for-each-ref name-rev check-ignore diff-tree count-objects version help';
/** These only list when they are given no operand. */
const LISTING = 'branch tag remote reflog';

export interface GitCommand {
  /** Where it runs, after `-C` and `--work-tree`. */
  folder: string;
  subcommand: string;
  options: Options;
}

export function gitCommand({ args, cwd }: Run): GitCommand {
  const global = new Options(args, '-C -c --git-dir --work-tree --namespace', true);
  const [subcommand = '', ...rest] = global.operands;
  const valued = Object.hasOwn(VALUED, subcommand) ? VALUED[subcommand] : '';
  return {
    folder: global.values('-C --work-tree').reduce(resolvePath, cwd),
    subcommand,
    options: new Options(rest, valued),
  };
}

/** Git lists only some of what a pathspec such as `src` or `*.ts` takes in. */
function listedBy(pathspec: string): string {
  const extension = /[*\uFDD0](\.\w+)$/.exec(pathspec)?.[1];
  return extension ? below('.', SOME + extension) : below(/^[\w./-]+$/.test(pathspec) ? pathspec : '.', SOME);
}

export const git: Program = (outer) => {
  const { folder, subcommand, options } = gitCommand(outer.run);
  const { operands, separatorAt } = options;
  const call = folder === outer.scope.cwd ? outer : outer.in(folder);
  const isDryRun = options.has('-n --dry-run');
  if (!isOneOf(subcommand, READ_ONLY) && !(isOneOf(subcommand, LISTING) && operands.length === 0)) {
    call.mayChangeAnything();
  }
  switch (subcommand) {
    case 'rev-parse': {
      const { projectRoot } = call.reader.context;
      if (!options.has('--show-toplevel')) return options.has('--git*') ? '.git\n' : `${SOME}\n`;
      return `${projectRoot !== undefined && isWithin(folder, projectRoot) ? projectRoot : folder}\n`;
    }
    case 'ls-files':
      return (operands.length > 0 ? operands : ['.']).map(listedBy).join('\n');
    case 'diff':
    case 'log':
      if (options.has('--no-index') && !options.has('--quiet --stat --name*')) call.touch('read', operands);
      return call.touch('write', options.value('--output'));
    case 'grep':
      return options.has('-O --open*') ? call.mayChangeAnything() : undefined;
    case 'show':
      call.touch('write', options.value('--output'));
      return call.touch(
        'read',
        operands.flatMap((word) => /^[^:]*:(.+)/.exec(word)?.[1] ?? []),
      );
    case 'clone':
      return call.creates(operands[1] ?? baseName(operands[0] ?? '').replace(/\.git$/, ''));
    case 'worktree':
      return operands[0] === 'add' && operands[1] ? call.creates(operands[1]) : undefined;
    case 'rm':
      if (isDryRun || options.has('--cached')) return;
      // Without -f, git refuses to remove what it could not bring back.
      return call.touch('delete', operands, {
        recursive: options.has('-r'),
        how: options.has('-f --force') ? 'unlink' : 'move',
      });
    case 'mv':
      if (isDryRun) return;
      call.touch('delete', operands.slice(0, -1), { recursive: true, how: 'move' });
      return land(call, operands.slice(0, -1), operands.at(-1) ?? '.');
    case 'checkout':
      return call.touch('write', separatorAt === undefined ? [] : operands.slice(separatorAt));
    case 'restore':
      if (options.has('-S --staged') && !options.has('-W --worktree')) return;
      return call.touch('write', operands);
    case 'apply':
      return options.has('--check --stat --cached') ? undefined : call.touch('write', patchedFiles(call, operands[0]));
    case 'submodule':
      return operands[0] === 'foreach'
        ? call.script(
            call.args
              .slice(call.args.indexOf('foreach') + 1)
              .join(' ')
              .replace(/^(?:--\w+ )+/, ''),
          )
        : undefined;
  }
};
