import type { Command } from 'commander';

export function addCommands(program: Command): void {
  program
    .command('status')
    .description('list the sessions, those that need you first')
    .option('--json', 'print them as JSON, for a status bar')
    .action(async (options: { json?: boolean }) => (await import('./status-command')).printStatus(options));
}
