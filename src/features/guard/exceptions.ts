import { ANY, DEEP } from '../../shell/marks';
import { resolvePath } from '../../shell/paths';
import { matchesText } from '../../shell/wildcard';
import { maskSecrets } from '../../text/secrets';
import type { Policy } from './policy';
import type { Scene } from './scene';
import type { Match } from './types';

function coversPath(pattern: string, path: string, scene: Scene): boolean {
  const isAnywhere = pattern[0] === ANY || pattern[0] === DEEP;
  const placed = scene.fold(
    isAnywhere
      ? pattern
      : resolvePath(
          scene.root,
          pattern.replace(/^~(?=\/|$)/, () => scene.home),
        ),
  );
  return matchesText(placed, path) || matchesText(`${placed}/${ANY}`, path);
}

/** An exception names a whole command, or a path with all that is inside it. */
export function isExcepted(
  { rule, subject }: Pick<Match, 'rule' | 'subject'>,
  policy: Policy,
  scene: () => Scene,
): boolean {
  const patterns = policy.exceptions.get(rule);
  if (!patterns) return false;
  const isPath = /^(?:[a-z]:)?\//i.test(subject);
  // An exception is stored without the secrets that its command held.
  return [...new Set([subject, maskSecrets(subject)])].some((text) =>
    patterns.some(
      (pattern) => matchesText(pattern, text) || (isPath && coversPath(pattern, scene().fold(text), scene())),
    ),
  );
}
