import { type Command, Option } from 'commander';
import type { ReportOptions } from './report';
import { RANKINGS } from './types';

export function addCommands(program: Command): void {
  program
    .command('permissions')
    .description('rank what Claude Code asks about most, and check its permission rules')
    .option('--all', "every known project, not only this folder's")
    .option('--days <number>', 'rank the requests of this many days, or 0 for all that are kept', '30')
    .addOption(new Option('--by <measure>', 'rank by this').choices(RANKINGS).default('count'))
    .option('--json', 'print the ranking and the findings as JSON')
    .action(async (options: ReportOptions) => (await import('./report')).report(options));
}
