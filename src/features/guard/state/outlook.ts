import { isLiteral } from '../../../lib/shell/marks';
import { byName, isOneOf, type Options } from '../../../lib/shell/options';
import { gitCommand } from '../../../lib/shell/programs/git';
import type { Run } from '../../../lib/shell/types';
import type { Repository } from './repository';

/** How the earlier git commands of a command line will have changed the repository that is on disk now. */
export interface Outlook {
  /** Work may have come into the work tree that is not there now. */
  hasNewWork: boolean;
  /** The changes of a stash may be in the work tree. */
  mayApplyStash: boolean;
  /** Changes may lie at other paths, or in files that git no longer tracks. */
  hasMoved: boolean;
  /** What is staged and what is not may have changed. */
  isRestaged: boolean;
  /** Untracked files may have been staged. */
  hasAdded: boolean;
  hasAddedAll: boolean;
  /** The changes that a commit or a stash will certainly hold. */
  saved: 'none' | 'tracked' | 'all';
  /** What will be checked out, by a name that git knows now. */
  head: string | undefined;
  /** A branch may have commits that it lacks now. */
  hasNewCommits: boolean;
  /** Commits that a new branch, a merge or a push will keep. */
  kept: string[];
  deletedBranches: string[];
  stashes: 'same' | 'one-more' | 'changed';
  /** The stash whose changes will be in the work tree. */
  applied: string | undefined;
}

interface Step {
  options: Options;
  /** It will have succeeded, or the later command does not run. */
  isSure: boolean;
  /** It acts on the same work tree, and not only on the same repository. */
  isHere: boolean;
}

type Effect = (step: Step, before: Outlook) => Partial<Outlook>;

const ANYTHING: Partial<Outlook> = {
  hasNewWork: true,
  head: undefined,
  hasNewCommits: true,
  kept: [],
  stashes: 'changed',
};
const COMMITS: Partial<Outlook> = { head: undefined, hasNewCommits: true, kept: [] };
/** With one of these, `add`, `commit` and `stash` take only some changes, or none. */
const NOT_ALL = '--dry-run -p --patch --interactive --pathspec-from-file';

export const isRevision = (word: string | undefined): word is string =>
  word !== undefined && isLiteral(word) && word[0] !== '-';

/** `HEAD~2` and `@{u}` mean something else once HEAD has moved. */
export const isRelative = (revision: string): boolean => /HEAD|^@/.test(revision);

export const stashNamed = (word = '0'): string => (/^\d+$/.test(word) ? `stash@{${word}}` : word);

const keeping = (before: Outlook, isSure: boolean, revision: string | undefined): Partial<Outlook> =>
  isSure && isRevision(revision) && (before.head === 'HEAD' || !isRelative(revision))
    ? { kept: [...before.kept, revision] }
    : {};

function movingTo(target: string | undefined, { isSure, isHere }: Step): Partial<Outlook> {
  if (!isHere) return {};
  return { head: isSure && isRevision(target) && !isRelative(target) ? target : undefined };
}

const EFFECTS = byName<Effect>({
  'status log diff show blame grep rev-parse rev-list describe shortlog cat-file merge-base show-ref for-each-ref ls-files ls-tree ls-remote check-ignore cherry reflog config clean clone init worktree gc':
    () => ({}),
  // Without a refspec, only remote branches move.
  'fetch remote': ({ options }) =>
    options.operands.some((word) => /:(?!\/\/)/.test(word) || isOneOf(word, 'rm remove')) ? ANYTHING : {},
  push: ({ options, isSure }, before) => {
    if (options.has('-d --delete --mirror --prune') || options.operands.some((word) => word.includes(':')))
      return COMMITS;
    return options.has('-n --dry-run') ? {} : keeping(before, isSure, options.operands[1]);
  },
  add: ({ options, isSure, isHere }) => ({
    isRestaged: true,
    hasAdded: true,
    hasAddedAll:
      isSure && isHere && options.has('-A --all') && options.operands.length === 0 && !options.has(`-n -N ${NOT_ALL}`),
    // Ignored files are in no status.
    ...(options.has('-f --force') && { hasNewWork: true }),
  }),
  'mv rm': () => ({ hasMoved: true, isRestaged: true, hasAddedAll: false }),
  restore: ({ options }) => (options.has('-S --sta*') ? { isRestaged: true, hasAddedAll: false } : {}),
  apply: ({ options }) => (options.has('--index --cached -3 --3way') ? { isRestaged: true } : {}),
  reset: (step) => {
    const { operands, separatorAt } = step.options;
    const [target = 'HEAD'] = operands.slice(0, separatorAt);
    if (isOneOf(target, 'HEAD .')) return { isRestaged: true, hasAddedAll: false };
    // Any other reset turns commits into uncommitted work.
    return step.options.has('--har*') ? { ...movingTo(target, step), hasNewCommits: true, kept: [] } : ANYTHING;
  },
  'checkout switch': (step, before) => {
    const { options } = step;
    const { operands, separatorAt } = options;
    if (options.has('-B -C --orphan')) return ANYTHING;
    if (options.has('-b -c')) {
      const moved = operands.length > 0 ? movingTo(operands[0], step) : {};
      return { ...keeping(before, step.isSure, operands[0] ?? before.head), ...moved };
    }
    const isOfFiles = separatorAt !== undefined || operands.length > 1 || operands[0] === '.';
    return isOfFiles ? {} : movingTo(operands[0], step);
  },
  commit: ({ options, isSure, isHere }, before) => {
    const takesAll =
      isSure && isHere && options.operands.length === 0 && !options.has(`--short --porcelain --long -z ${NOT_ALL}`);
    const saved = before.hasAddedAll ? 'all' : options.has('-a --all') ? 'tracked' : before.saved;
    return { ...COMMITS, ...(takesAll && { saved }) };
  },
  merge: ({ options, isSure, isHere }, before) => {
    if (options.has('--abort')) return {};
    const isWhole = isSure && !options.has('--squash --no-commit');
    return { ...(isHere && { head: undefined }), ...keeping(before, isWhole, options.operands[0]) };
  },
  // What a pull brings is on a remote too.
  pull: ({ isHere }) => (isHere ? { head: undefined } : {}),
  'rebase cherry-pick revert am': () => COMMITS,
  'branch tag': ({ options, isSure }, before) => {
    const { operands } = options;
    if (options.has('-d -D --delete')) {
      const names = operands.every(isLiteral) ? operands : ['*'];
      return { deletedBranches: [...before.deletedBranches, ...names], kept: [] };
    }
    if (options.has('-f --force -m -M -c -C --move --copy') && operands.length > 0) return COMMITS;
    const isListing = operands.length === 0 || options.has('-l --list -r --contains --merged --no-merged -u --set-*');
    return isListing ? {} : keeping(before, isSure, operands[1] ?? before.head);
  },
  stash: ({ options, isSure, isHere }, before) => {
    const [verb = 'push', ...rest] = options.separatorAt === 0 ? ['push', ...options.operands] : options.operands;
    if (isOneOf(verb, 'list show')) return {};
    const applies = { mayApplyStash: true, saved: 'none', isRestaged: true } as const;
    if (verb === 'apply') return { ...applies, applied: isSure ? stashNamed(rest[0]) : undefined };
    if (verb === 'pop') return { ...applies, stashes: 'changed', applied: undefined };
    if (isOneOf(verb, 'drop clear')) return { stashes: 'changed', applied: undefined, saved: 'none' };
    if (!isOneOf(verb, 'push save') || options.has('-a --all')) return { hasNewWork: true, stashes: 'changed' };
    const takesAll =
      isSure && isHere && (verb === 'save' || rest.length === 0) && !options.has(`-S --staged ${NOT_ALL}`);
    return {
      stashes: before.stashes === 'same' && isHere ? 'one-more' : 'changed',
      applied: undefined,
      ...(takesAll && { saved: options.has('-u --include-untracked') ? 'all' : 'tracked' }),
    };
  },
});

/** `repositoryAt` gives undefined for a folder that is not known, or not there yet. */
export function outlookAfter(
  earlier: readonly Run[],
  run: Run,
  repository: Repository,
  repositoryAt: (folder: string) => Repository | undefined,
): Outlook {
  let outlook: Outlook = {
    hasNewWork: false,
    mayApplyStash: false,
    hasMoved: false,
    isRestaged: false,
    hasAdded: false,
    hasAddedAll: false,
    saved: 'none',
    head: 'HEAD',
    hasNewCommits: false,
    kept: [],
    deletedBranches: [],
    stashes: 'same',
    applied: undefined,
  };
  for (const other of earlier) {
    if (isOneOf(other.program, 'gh glab') && other.args.includes('checkout')) outlook = { ...outlook, head: undefined };
    if (other.program !== 'git' || other.place !== 'here') continue;
    const { folder, subcommand, options } = gitCommand(other);
    const there = repositoryAt(folder);
    if (there && there.main !== repository.main) continue;
    const isSure = there !== undefined && run.succeeded?.includes(other) === true;
    const step = { options, isSure, isHere: there === undefined || there.root === repository.root };
    outlook = { ...outlook, ...(EFFECTS.get(subcommand)?.(step, outlook) ?? ANYTHING) };
  }
  return outlook;
}
