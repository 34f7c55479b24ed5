import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { withEngine } from '../../core/cli/with-engine';
import { pickVariables } from '../../lib/system/variables';
import { revealHidden } from '../../lib/text/hidden-characters';
import { quoteForShell } from '../../lib/text/quote';
import { findProject } from '../../store/projects';
import { clientVerdict } from '../permissions';
import { reachedPath } from './explain';
import { pausedUntil } from './pause';
import { readRulebook } from './policy';
import { shellCall } from './read-call';
import type { Finding } from './types';
import { verdictOn } from './verdicts';

export interface CheckOptions {
  cwd?: string;
  powershell?: boolean;
  json?: boolean;
  exitCode?: boolean;
}

const EXIT_CODES = { deny: 2, ask: 3 };

function commandFrom(words: string[]): string {
  // Several words were already split by the person's shell, so each stays one word.
  if (words.length > 1)
    return words.map((word) => (/^[\w@%+=:,./~-]+$/.test(word) ? word : quoteForShell(word))).join(' ');
  return words[0] === '-' ? readFileSync(0, 'utf8') : (words[0] ?? '');
}

function linesOf(finding: Finding): string[] {
  const path = reachedPath(finding);
  return [
    `${finding.decision}: ${finding.title.en}`,
    `  rule:    ${finding.rule}`,
    `  matched: ${finding.matched}`,
    ...(path ? [`  path:    ${path}`] : []),
    ...(finding.loses ? [`  loses:   ${finding.loses}`] : []),
    `  instead: ${finding.advice}`,
  ];
}

export function check(words: string[], { cwd: folder = '.', powershell, json, exitCode }: CheckOptions): Promise<void> {
  return withEngine(async (engine) => {
    const { locations, config } = engine.store;
    const cwd = resolve(folder);
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`There is no folder at ${cwd}.`);
    const place = { cwd, project: findProject(cwd, locations.home), env: pickVariables(process.env, ['TMPDIR']) };
    const command = commandFrom(words);
    const { decision, findings } = await verdictOn(engine, shellCall(command, powershell), place);
    const { outcome, reason } = await clientVerdict(locations, cwd, command, powershell);

    for (const problem of readRulebook(config).problems) console.error(`hooktray: ${revealHidden(problem.en)}`);
    const until = pausedUntil(locations.data);
    if (until !== null) console.error(`hooktray: the guard is paused until ${new Date(until).toLocaleTimeString()}.`);
    if (json) {
      const plain = findings.map(({ rule, matched, subject, path, loses, decision, advice, title }) => ({
        rule,
        matched,
        subject,
        path,
        loses,
        decision,
        advice,
        title: title.en,
      }));
      console.log(JSON.stringify({ decision, findings: plain, client: { outcome, reason: reason.en } }, null, 2));
    } else if (decision === null) console.log("no opinion: Claude Code's own permissions decide");
    else console.log(revealHidden(findings.flatMap(linesOf).join('\n')));
    if (!json) console.log(revealHidden(`Claude Code's rules: ${outcome}. ${reason.en}`));
    if (exitCode && decision) process.exitCode = EXIT_CODES[decision];
  });
}
