import { type Command, Option } from 'commander';
import type { DoctorOptions } from './cli/doctor';

export function addCommands(program: Command): void {
  program
    .command('doctor')
    .description("check Claude Code's settings and hooks, without running any")
    .argument('[file]', 'a settings or hooks.json file (default: all that apply in this folder)')
    .option('--json', 'print the findings as a JSON array')
    .option('--fix', 'apply the safe fixes first')
    .addOption(new Option('--self-test', 'instead, try Hooktray itself in a temporary project').conflicts('fix'))
    .action(async (file: string | undefined, options: DoctorOptions & { selfTest?: boolean }) => {
      if (!options.selfTest) return (await import('./cli/doctor')).doctor(file, options);
      if (file !== undefined) program.error('error: --self-test takes no file');
      // By its name, because the self-test is built on this feature.
      await program.parseAsync(['self-test', ...(options.json ? ['--json'] : [])], { from: 'user' });
    });
}
