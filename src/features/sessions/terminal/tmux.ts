import { outputOf } from '../../../lib/system/program-output';
import type { TerminalAddress } from './address';

interface TmuxClient {
  pid: number;
  name: string;
  sessionId: string;
  /** The pane it shows as active. */
  pane: string;
}

export type InTmux = TerminalAddress & Required<Pick<TerminalAddress, 'tmux'>>;

export const isInTmux = (address: TerminalAddress): address is InTmux => address.tmux !== undefined;

export function tmuxWithInput({ tmux: { socket }, path }: InTmux, args: string[], input?: string): Promise<string> {
  return outputOf('tmux', ['-S', socket, ...args], { input, env: path ? { PATH: path } : {} });
}

export const tmux = (address: InTmux, ...args: string[]): Promise<string> => tmuxWithInput(address, args);

/** The terminals attached to the server, the most recently used first. */
export async function tmuxClients(address: InTmux): Promise<TmuxClient[]> {
  const format = '#{client_activity} #{client_pid} #{session_id} #{pane_id} #{client_name}';
  const rows = (await tmux(address, 'list-clients', '-F', format)).split('\n').filter(Boolean).sort().reverse();
  return rows.map((row) => {
    const [, pid, sessionId = '', pane = '', name = ''] = row.split(' ');
    return { pid: Number(pid), sessionId, pane, name };
  });
}

/** Brings the pane up, and returns the process of the terminal that now shows it. */
export async function selectPane(address: InTmux): Promise<number | undefined> {
  const { pane } = address.tmux;
  const sessionId = await tmux(
    address,
    'select-window',
    '-t',
    pane,
    ';',
    'select-pane',
    '-t',
    pane,
    ';',
    'display-message',
    '-p',
    '-t',
    pane,
    '#{session_id}',
  );
  const clients = await tmuxClients(address);
  const client = clients.find((candidate) => candidate.sessionId === sessionId) ?? clients[0];
  if (client && client.sessionId !== sessionId) await tmux(address, 'switch-client', '-c', client.name, '-t', pane);
  return client?.pid;
}
