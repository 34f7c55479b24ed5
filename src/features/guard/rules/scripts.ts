import { isOneOf } from '../../../lib/shell/options';
import type { Run } from '../../../lib/shell/types';
import type { PackageScript } from '../package-scripts';
import type { Policy } from '../policy';
import type { Match } from '../types';

/**
 * A project's script is the approved way to change what is protected from the agent's own hands, such as generated
 * code. So only the rules about lasting loss look inside it.
 */
const HOLD_IN_SCRIPTS =
  'wipe disks discard-work discard-history delete-unsaved infrastructure databases app-data broad-kill';
/** Tests make their own databases and containers, and throw them away. */
const TEST_FIXTURES = 'infrastructure databases app-data';
const TEST_NAME = /(?:^|[:_.-]|^pre|^post)(?:tests?|e2e|ci)(?:$|[:_.-])/;
const TEST_SETTING = /\.env\.test|_ENV=test|compose[.-](?:test|e2e)/;
/** What such a script runs is usually a file of code, which the guard does not read. */
const RESETS_DATABASE =
  /^(?:(?:db|database)[:_-](?:reset|drop|wipe|nuke|truncate|fresh)|(?:reset|drop|wipe|nuke)[:_-](?:db|database))(?:$|:)/;

const isForTests = ({ name, command }: PackageScript, { source }: Run): boolean =>
  TEST_NAME.test(name) || TEST_SETTING.test(`${command} ${source}`);

export function policyInScript(policy: Policy, script: PackageScript, run: Run): Policy {
  const holds = (rule: string): boolean =>
    isOneOf(rule, HOLD_IN_SCRIPTS) && !(isOneOf(rule, TEST_FIXTURES) && isForTests(script, run));
  return {
    ...policy,
    pathRules: [],
    commandRules: [],
    levelOf: (rule) => (holds(rule) ? policy.levelOf(rule) : 'off'),
  };
}

/** What was found inside a script, as matches of the command that runs it. */
export function matchScript(script: PackageScript, run: Run, inside: readonly Match[]): Match[] {
  const subject = [run.program, ...run.args].join(' ');
  if (inside.length > 0)
    return inside.map((match) => ({ ...match, matched: `${run.source} → ${match.matched}`, subject }));
  const resets = RESETS_DATABASE.test(script.name) && !isForTests(script, run) && !/--(?:help|dry-run)/.test(subject);
  return resets ? [{ rule: 'databases', matched: `${run.source} → ${script.command}`, subject }] : [];
}
