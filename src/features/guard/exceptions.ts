import { ANY, DEEP } from '../../lib/shell/marks';
import { resolvePath } from '../../lib/shell/paths';
import { matchesText } from '../../lib/shell/wildcard';
import { maskSecrets } from '../../lib/text/secrets';
import type { FolderLayout } from './folder-layout';
import type { Policy } from './policy';
import type { Match } from './types';

function coversPath(pattern: string, path: string, layout: FolderLayout): boolean {
  const isAnywhere = pattern[0] === ANY || pattern[0] === DEEP;
  const placed = layout.fold(
    isAnywhere
      ? pattern
      : resolvePath(
          layout.root,
          pattern.replace(/^~(?=\/|$)/, () => layout.home),
        ),
  );
  return matchesText(placed, path) || matchesText(`${placed}/${ANY}`, path);
}

/** An exception names a whole command, or a path with all that is inside it. */
export function isExcepted(
  { rule, subject }: Pick<Match, 'rule' | 'subject'>,
  policy: Policy,
  layout: () => FolderLayout,
): boolean {
  const patterns = policy.exceptions.get(rule);
  if (!patterns) return false;
  const isPath = /^(?:[a-z]:)?\//i.test(subject);
  // An exception is stored without the secrets that its command held.
  return [...new Set([subject, maskSecrets(subject)])].some((text) =>
    patterns.some(
      (pattern) => matchesText(pattern, text) || (isPath && coversPath(pattern, layout().fold(text), layout())),
    ),
  );
}
