import type { Command } from 'commander';
import type { CheckOptions } from './check-command';

export function addCommands(program: Command): void {
  program
    .command('check')
    .description('show what the guard would do with a command, and why; nothing is run')
    .argument('<command...>', 'the command line in quotes, its words, or - to read it from standard input')
    .option('--cwd <folder>', 'judge it as if run in this folder')
    .option('--powershell', 'read it as PowerShell')
    .option('--json', 'print the verdict as JSON')
    .option('--exit-code', 'exit with 2 for deny and 3 for ask')
    // So that the options of the command being checked need no -- before them.
    .allowUnknownOption()
    .action(async (words: string[], options: CheckOptions) => (await import('./check-command')).check(words, options));
}
