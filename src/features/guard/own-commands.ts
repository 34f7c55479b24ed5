import { markWildcards } from '../../lib/shell/marks';
import { byName, isOneOf } from '../../lib/shell/options';
import { isWithin } from '../../lib/shell/paths';
import type { Run } from '../../lib/shell/types';
import { type CommandPattern, compileCommand, isRehearsal, matchesCommand, matchesWord } from './patterns';

/** A person's command rule means a command however it is spelt. The built-in patterns list their spellings. */

export interface OwnCommand extends CommandPattern {
  /** Each `NAME=value` that the command must set, with wildcards. */
  environment: string[];
  /** The rule is about a dry run or a request for help, which others let through. */
  isRehearsal: boolean;
  namesHome: boolean;
}

/** Programs that are also installed with their version after the name. */
const VERSIONED = 'python python2 python3 pip pip3 pypy ruby php perl lua';

const SAME_OPTIONS: { spellings: string[]; only?: string; not?: string }[] = [
  {
    spellings: ['--force', '-f'],
    // Their -f names a file.
    not: 'kubectl oc helm docker-compose make tar rsync psql pg_dump curl grep sed awk ansible* mvn',
  },
  { spellings: ['--recursive', '-r', '-R'], only: 'rm cp grep' },
  { spellings: ['--recursive', '-R'], only: 'chmod chown chgrp' },
  { spellings: ['--recursive', '-r'], only: 'rsync pnpm' },
  { spellings: ['--yes', '-y'] },
  { spellings: ['--global', '-g'], only: 'npm pnpm bun' },
  { spellings: ['--all', '-a'], only: 'git docker podman' },
  { spellings: ['--delete', '-d'], only: 'git' },
  { spellings: ['--volumes', '-v'], only: 'docker-compose podman-compose' },
];
const OTHER_NAMES = byName({ node: 'nodejs', nodejs: 'node' });

const ASSIGNMENT = /^\s*([a-z_]\w*=(?:"[^"]*"|'[^']*'|[^\s"'])*)\s+(?=\S)/i;

export function compileOwnCommand(given: string): OwnCommand {
  const environment: string[] = [];
  let text = given.replace(/\$(?:HOME\b|\{HOME\})/g, '~');
  for (let found = ASSIGNMENT.exec(text); found; found = ASSIGNMENT.exec(text)) {
    environment.push(markWildcards((found[1] as string).replace(/["']/g, '')));
    text = text.slice(found[0].length);
  }
  const { programs, operands, options } = compileCommand(text);
  // `docker compose` has the options of docker-compose.
  const tool = operands[0]?.[0] === 'compose' ? `${programs[0]}-compose` : programs[0];
  const spellingsOf = (option: string): string[] =>
    SAME_OPTIONS.find(
      ({ spellings, only, not = '' }) =>
        spellings.includes(option) && (only ? isOneOf(tool, only) : !isOneOf(tool, not)),
    )?.spellings ?? [option];
  const apart = (choices: string[]): string[][] =>
    /^-[a-z]{2,3}$/i.test(choices.join()) ? [...choices.join().slice(1)].map((letter) => [`-${letter}`]) : [choices];
  return {
    programs: programs.flatMap((name) => [
      name,
      ...(isOneOf(name, VERSIONED) ? [markWildcards(`${name}[0-9.]*`)] : (OTHER_NAMES.get(name)?.split(' ') ?? [])),
    ]),
    operands,
    options: options.flatMap(apart).map((choices) => choices.flatMap(spellingsOf)),
    environment,
    isRehearsal: isRehearsal({ args: text.trim().split(/\s+/).slice(1) }),
    namesHome: /(?:^|[\s"'])~/.test(text),
  };
}

export function matchesOwnRule(pattern: OwnCommand, run: Run, home: string): boolean {
  const withTilde = (word: string): string => (isWithin(word, home) ? `~${word.slice(home.length)}` : word);
  const isSet = (wanted: string): boolean => {
    const name = wanted.slice(0, wanted.indexOf('=') + 1);
    return matchesWord(wanted, run.environment?.findLast((word) => word.startsWith(name)) ?? '');
  };
  return (
    matchesCommand(pattern, pattern.namesHome ? { ...run, args: run.args.map(withTilde) } : run) &&
    pattern.environment.every(isSet) &&
    (pattern.isRehearsal || !isRehearsal(run))
  );
}
