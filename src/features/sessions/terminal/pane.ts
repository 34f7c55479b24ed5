// Reading and typing in one tmux pane.
import { randomUUID } from 'node:crypto';
import type { Screen } from '../../../core/agent-sessions';
import { outputOf } from '../../../lib/system/program-output';
import { type InTmux, tmux, tmuxWithInput } from './tmux';

/** Whether the process gets what is typed on that terminal: it is neither suspended nor inside another program's. */
async function hasKeyboard(pid: number, tty: string): Promise<boolean> {
  const [own, state = ''] = (await outputOf('ps', ['-o', 'tty=', '-o', 'stat=', '-p', String(pid)])).split(/\s+/);
  return `/dev/${own}` === tty && state.includes('+') && !/[TZ]/.test(state);
}

/** What the pane shows. Nothing if a key would not reach the process, or if that cannot be told. */
export async function screenOf(address: InTmux, pid: number): Promise<Screen | undefined> {
  const target = ['-t', address.tmux.pane];
  // In copy mode tmux would paste without brackets.
  const format = '#{pane_in_mode}#{pane_dead}#{pane_input_off} #{cursor_x} #{cursor_y} #{pane_tty}';
  try {
    const words = ['display-message', '-p', ...target, format, ';', 'capture-pane', '-p', '-e', ...target];
    const [facts = '', ...lines] = (await tmux(address, '-u', ...words)).split('\n');
    const [flags, x, y, tty = ''] = facts.split(' ');
    if (flags !== '000' || !(await hasKeyboard(pid, tty))) return undefined;
    return { lines, cursor: { x: Number(x), y: Number(y) } };
  } catch {
    return undefined;
  }
}

/** Through a buffer: the text is on no command line, and `send-keys` would also type in every synchronized pane. */
async function write(address: InTmux, text: string, flags: string[]): Promise<void> {
  const buffer = ['-b', `hooktray-${randomUUID()}`];
  const words = ['load-buffer', ...buffer, '-', ';', 'paste-buffer', '-d', ...flags, ...buffer];
  await tmuxWithInput(address, [...words, '-t', address.tmux.pane], text);
}

export const paste = (address: InTmux, text: string): Promise<void> => write(address, text, ['-p']);

export const pressEnter = (address: InTmux): Promise<void> => write(address, '\r', []);
