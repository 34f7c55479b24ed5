#!/usr/bin/env node
import { registry } from '../../core/feature';
import '../../app';
import { Command } from 'commander';
import { version } from '../../../package.json';
import { revealHidden } from '../../lib/text/hidden-characters';
import { codeOf, messageOf } from '../../lib/text/problem';
import { addAppCommands } from './app-commands';

const program = new Command('hooktray')
  .description('Notifications, permission popups, backups and a guard for Claude Code.')
  .version(version)
  .showHelpAfterError('Run "hooktray --help" for the commands.');

async function run(): Promise<void> {
  addAppCommands(program);
  // Each command imports its work when it runs, so that none pays for the others.
  for (const { commands } of registry.features) (await commands?.())?.addCommands(program);
  await program.parseAsync(process.argv.slice(2), { from: 'user' });
}

process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
  process.exit();
});

run().catch((error: unknown) => {
  console.error(`hooktray: ${revealHidden(messageOf(error))}`);
  process.exitCode = 1;
});
