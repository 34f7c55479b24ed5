import { type Command, InvalidArgumentError, Option } from 'commander';
import type { StartOptions } from './start';

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

export function addAppCommands(program: Command): void {
  program
    .command('start', { isDefault: true })
    .description('start the tray app, or serve where it cannot run')
    .option('--hidden', 'do not open the window')
    .addOption(new Option('--ozone-platform <name>', 'on Linux, the window system to use').choices(['x11', 'wayland']))
    .allowExcessArguments()
    .action(async (options: StartOptions, { args: [unknown] }: Command) => {
      if (unknown !== undefined) program.error(`error: unknown command '${unknown}'`);
      await (await import('./start')).start(options);
    });
  program
    .command('serve')
    .description('run the engine and the same UI for a browser')
    .option('--port <number>', 'the loopback port (default: any free one)', parsePort)
    .action(async ({ port }: { port?: number }) => (await import('./serve')).serve(port ?? 0));
}
