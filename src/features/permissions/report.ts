import { withEngine } from '../../core/cli/with-engine';
import { formatDuration } from '../../lib/text/duration';
import { revealHidden } from '../../lib/text/hidden-characters';
import { projectName } from '../../store/project';
import { findProject } from '../../store/projects';
import { listRules } from './listing';
import { ranking } from './ranking';
import type { Interruption, RankBy } from './types';

export interface ReportOptions {
  all?: boolean;
  days: string;
  by: RankBy;
  json?: boolean;
}

function linesOf({ count, waitedMs, title, repository, denied, rules, remedy }: Interruption, all = false): string[] {
  const notes = [...(all ? [projectName(repository)] : []), ...(denied > 0 ? [`${denied} denied`] : [])];
  const figures = `${String(count).padStart(5)}×  ${formatDuration(waitedMs, 'en').padStart(11)}  `;
  const advice = rules.length > 0 ? `allow: ${rules.join(', ')}` : remedy?.en;
  return [
    `${figures}${title.en}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`,
    `${' '.repeat(figures.length + 2)}${advice}`,
  ];
}

export function report({ all, days, by, json }: ReportOptions): Promise<void> {
  if (!/^\d+$/.test(days)) throw new Error('--days takes a whole number.');
  return withEngine(({ store }) => {
    const project = all ? undefined : findProject(process.cwd(), store.locations.home).root;
    const { interruptions } = ranking(store, project, Number(days), by);
    const { files, rules } = listRules(store, project);
    const findings = [
      ...files
        .filter(({ isSkipped }) => isSkipped)
        .map(({ path }) => ({
          file: path,
          line: 1,
          kind: 'skipped-file',
          message: 'Claude Code skips this file, so none of its rules apply. Run hooktray doctor to see why.',
        })),
      ...rules.flatMap(({ file, line, list, text, finding }) =>
        finding
          ? {
              file,
              line,
              list,
              rule: text,
              kind: finding.kind,
              message: finding.message.en,
              removable: finding.isRemovable,
            }
          : [],
      ),
    ];
    if (json) {
      const ranked = interruptions.map(
        ({ title, repository, kind, count, denied, waitedMs, lastAt, rules, remedy }) => ({
          title: title.en,
          project: repository,
          cause: kind,
          count,
          denied,
          waitedMs,
          lastAt: new Date(lastAt).toISOString(),
          rules,
          remedy: remedy?.en ?? null,
        }),
      );
      return console.log(JSON.stringify({ ranking: ranked, findings }, null, 2));
    }
    const lines = [
      interruptions.length > 0 ? 'What interrupts most:' : 'No request is on record that your rules have not ended.',
      ...interruptions.flatMap((interruption) => linesOf(interruption, all)),
      '',
      findings.length > 0
        ? 'Rules to look at:'
        : `No problems in ${rules.length} ${rules.length === 1 ? 'rule' : 'rules'}.`,
      ...findings.map((it) => `${it.file}:${it.line}: ${it.kind}: ${'rule' in it ? `${it.rule}: ` : ''}${it.message}`),
    ];
    console.log(revealHidden(lines.join('\n')));
  });
}
