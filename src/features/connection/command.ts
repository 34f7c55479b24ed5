import type { Command } from 'commander';

export function addCommands(program: Command): void {
  program
    .command('install')
    .description("add Hooktray's handlers to Claude Code's user settings")
    .action(async () => (await import('./install')).install());
  program
    .command('uninstall')
    .description("remove Hooktray's handlers from Claude Code's user settings")
    .option('--restore-hooks', 'put switched-off hooks back without asking')
    .action(async ({ restoreHooks = false }: { restoreHooks?: boolean }) =>
      (await import('./install')).uninstall(restoreHooks),
    );
}
