import type { Command } from 'commander';
import type { DoctorOptions } from './cli/doctor';

export function addCommands(program: Command): void {
  program
    .command('doctor')
    .description("check Claude Code's settings and hooks, without running any")
    .argument('[file]', 'a settings or hooks.json file (default: all that apply in this folder)')
    .option('--json', 'print the findings as a JSON array')
    .option('--fix', 'apply the safe fixes first')
    .action(async (file: string | undefined, options: DoctorOptions) =>
      (await import('./cli/doctor')).doctor(file, options),
    );
}
