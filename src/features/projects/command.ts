import { Argument, type Command, Option } from 'commander';
import type { Switchable, SwitchOptions } from './switch-project';

const feature = (): Argument => new Argument('<feature>', 'what to switch').choices(['format', 'env']);
const FOLDER_HELP = 'a folder in the project';

export function addCommands(program: Command): void {
  program
    .command('enable')
    .description('switch on automatic formatting or environment activation for one project')
    .addArgument(feature())
    .argument('[dir]', FOLDER_HELP, '.')
    .addOption(new Option('--timing <when>', 'format after each edit, or when the turn ends').choices(['edit', 'turn']))
    .option('--lint-fixes', 'also run eslint --fix and ruff check --fix when the turn ends')
    .option('--no-lint-fixes', 'do not run them')
    .action(async (name: Switchable, folder: string, options: SwitchOptions) =>
      (await import('./switch-project')).switchProject(name, folder, true, options),
    );
  program
    .command('disable')
    .description('switch off automatic formatting or environment activation for one project')
    .addArgument(feature())
    .argument('[dir]', FOLDER_HELP, '.')
    .action(async (name: Switchable, folder: string) =>
      (await import('./switch-project')).switchProject(name, folder, false, {}),
    );
}
