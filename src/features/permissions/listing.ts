import { sep } from 'node:path';
import { ruleSources } from '../../agents/claude/rules/files';
import { findingsIn } from '../../agents/claude/rules/findings';
import { maskSecrets } from '../../lib/text/secrets';
import { findProject, knownProjects } from '../../store/projects';
import type { Store } from '../../store/store';
import { lastUses } from './rule-uses';
import { digestOf, rulebookAt } from './rulebook';
import type { ListedFile, ListedRule, RuleListing } from './types';

/** A secret at the end of a rule would take the closing bracket with it. */
const maskRule = (text: string): string =>
  text.replace(
    /^(\w+\()?(.*?)(:?\*?\))?$/s,
    (_, open = '', content, close = '') => open + maskSecrets(content) + close,
  );

/** The rules that apply in a project, or those of every known project. Files that may be written are listed if missing. */
export function listRules({ db, locations }: Store, project?: string): RuleListing {
  const uses = lastUses(db);
  const projects =
    project === undefined ? knownProjects(db) : [{ ...findProject(project, locations.home), root: project }];
  const files = new Map<string, ListedFile>();
  const rules: ListedRule[] = [];
  for (const { root, repository } of [{ root: undefined, repository: undefined }, ...projects]) {
    const book = rulebookAt(locations, root, repository);
    const fresh = ruleSources(locations.claude, root, repository).filter(({ path }) => !files.has(path));
    const hasRules = book.files.some((file) => file.entries.length > 0 && !files.has(file.path));
    const findings = new Map(
      hasRules ? findingsIn(book.files, book.place).map(({ entry, ...finding }) => [entry, finding]) : [],
    );
    for (const { path, scope } of fresh) {
      const file = book.files.find((each) => each.path === path);
      if (!file && scope === 'managed') continue;
      const owner = root && (path.startsWith(`${root}${sep}.claude${sep}settings`) ? root : repository);
      files.set(path, { path, scope, project: owner, isSkipped: file?.isSkipped ?? false });
      for (const entry of file?.entries ?? []) {
        const { list, index, line, text } = entry;
        const [digest, finding] = [digestOf(entry), findings.get(entry)];
        const shown = finding?.kind === 'secret' ? maskRule(text) : text;
        rules.push({
          file: path,
          scope,
          list,
          index,
          line,
          text: shown,
          digest,
          lastMatchedAt: uses.get(digest) ?? null,
          finding,
        });
      }
    }
  }
  return { files: [...files.values()], rules };
}
