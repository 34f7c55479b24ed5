import { groupBy } from '../../../lib/text/group-by';
import { type Localized, localized } from '../../../lib/text/localized';
import { whereScope } from '../authorship/authored';
import type { Vault } from '../store/vault';
import type { BranchOffer, Scope } from '../types';
import { addActivity, type GitCall, gitCallsWhere, runsAny } from './activity';
import { git, gitLines } from './run';
import { isCommit, readGitState } from './state';
import { isAncestor } from './transfers';

/** The action of the move that an undo makes. Undoing that undo moves the branch forward again. */
const UNDO = 'reset (undo)';

const count = async (vault: Vault, repository: string, ...words: string[]): Promise<number> =>
  Number((await gitLines(vault, repository, 'rev-list', '--count', ...words))?.[0]);

async function offerIn(vault: Vault, repository: string, calls: GitCall[]): Promise<BranchOffer[]> {
  const { head, branch, underWay } = readGitState(repository, true);
  if (!head || !branch || underWay) return [];
  // A push to a mere address leaves no ref behind that would tell of it.
  const pushes = gitCallsWhere(vault.db, 'repository = ? AND activity LIKE \'%"push"%\'', repository);
  const pushedAt = pushes.findLast(
    ({ activity }) => runsAny(activity.commands, 'push') && activity.after.branch === branch,
  );
  const others = [`--exclude=${branch}`, '--branches', '--tags', '--remotes'];
  const moves = calls
    .filter(
      ({ callId, activity }) => activity.isOwn && activity.commands.length > 0 && callId > (pushedAt?.callId ?? 0),
    )
    .filter(({ activity }) => activity.after.branch === branch)
    .flatMap(({ activity }) => activity.moves.filter((move) => move.from !== move.to));
  let to = head;
  for (const move of moves.reverse()) {
    if (move.to !== to || move.from === null || move.action === 'commit (merge)') break;
    const isRewind = move.action === 'reset' && (await isAncestor(vault, repository, move.to, move.from));
    if (!isCommit(move) && !isRewind && move.action !== UNDO) break;
    const leaving = [move.to, '--not', move.from];
    const [all, own] = [
      await count(vault, repository, ...leaving),
      await count(vault, repository, ...leaving, ...others),
    ];
    if (all !== own) break;
    to = move.from;
  }
  if (to === head) return [];
  const [removes, returns] = [
    await count(vault, repository, `${to}..${head}`),
    await count(vault, repository, `${head}..${to}`),
  ];
  return [{ key: `branch ${head} ${to}:${repository}`, repository, branch, from: head, to, removes, returns }];
}

/** Where the scope's own commits and resets are the last things on the branch, and no other ref or remote has them. */
export async function branchOffers(vault: Vault, scope: Scope): Promise<BranchOffer[]> {
  const offers: BranchOffer[] = [];
  for (const [repository, calls] of groupBy(gitCallsWhere(vault.db, ...whereScope(scope)), (call) => call.repository))
    offers.push(...(await offerIn(vault, repository, calls)));
  return offers;
}

const STAGED = localized(
  'the branch has moved, or staged changes are in the way',
  '分支已移动，或有已暂存的更改造成冲突',
);

/** Moves the branch and the index, and leaves the work tree alone. Gives the reason if it cannot. */
export async function moveBranch(vault: Vault, offer: BranchOffer, callId: number): Promise<Localized | undefined> {
  const { repository, branch, from, to } = offer;
  const before = readGitState(repository, false);
  // Unlike a reset, this keeps what the person has staged.
  const moveIndex = (a: string, b: string): Promise<unknown> => git(vault, repository, ['read-tree', '-m', '-i', a, b]);
  if (before.head !== from || before.branch !== branch || !(await moveIndex(from, to))) return STAGED;
  if (!(await git(vault, repository, ['update-ref', '-m', 'hooktray: undo', 'HEAD', to, from]))) {
    await moveIndex(to, from);
    return STAGED;
  }
  const moves = [{ from, to, action: UNDO, message: to.slice(0, 7) }];
  const after = readGitState(repository, false);
  addActivity(vault.db, callId, repository, { isOwn: true, commands: ['reset'], before, after, moves });
}
