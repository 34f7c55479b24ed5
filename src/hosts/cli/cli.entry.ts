#!/usr/bin/env node
import { Command } from 'commander';
import { version } from '../../../package.json';
import { registerBackups } from '../../features/backups/command';
import { registerGuard } from '../../features/guard/command';
import { registerHooks } from '../../features/hooks/command';
import { registerLog } from '../../features/log/command';
import { registerProjects } from '../../features/projects/command';
import { revealHidden } from '../../lib/text/hidden-characters';
import { codeOf, messageOf } from '../../lib/text/problem';
import { registerApp } from './app-commands';

const program = new Command('hooktray')
  .description('Notifications, permission popups, backups and a guard for Claude Code.')
  .version(version)
  .showHelpAfterError('Run "hooktray --help" for the commands.');

// Each command imports its work when it runs, so that none pays for the others.
for (const register of [registerApp, registerHooks, registerLog, registerBackups, registerGuard, registerProjects]) {
  register(program);
}

process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
  process.exit();
});

program.parseAsync(process.argv.slice(2), { from: 'user' }).catch((error: unknown) => {
  console.error(`hooktray: ${revealHidden(messageOf(error))}`);
  process.exitCode = 1;
});
