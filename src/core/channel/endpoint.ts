import { existsSync, readFileSync, readlinkSync, rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { replaceFile } from '../../lib/system/replace-file';

/** Where the running engine listens. The secrets let a helper send events; they cannot answer or change anything. */
export interface Endpoint {
  port: number;
  helperSecret: string;
  engineSecret: string;
  pid: number;
  /** False for the engine that a hook starts. */
  hasUi: boolean;
  /** Tells apart the containers and machines that share a data folder. Each has its own files, ports and process ids. */
  container: string;
}

/** A running engine touches its endpoint this often, which is all that another container can see of it. */
export const HEARTBEAT_MS = 20_000;

export const endpointFile = (data: string): string => join(data, 'endpoint');

export function thisContainer(): string {
  // A Mac's host name changes with its Wi-Fi.
  if (!existsSync('/proc/self/ns/net')) return process.platform;
  return [hostname(), ...['net', 'mnt'].map((kind) => readlinkSync(`/proc/self/ns/${kind}`))].join('/');
}

export function readEndpoint(data: string): Endpoint | undefined {
  try {
    const [port, helperSecret, engineSecret, pid, kind, container = thisContainer()] = readFileSync(
      endpointFile(data),
      'utf8',
    )
      .trim()
      .split(/\s/);
    if (!helperSecret || !engineSecret) return undefined;
    return {
      port: Number(port),
      helperSecret,
      engineSecret,
      pid: Number(pid),
      hasUi: kind !== 'background',
      container,
    };
  } catch {
    return undefined;
  }
}

/** The helper reads the first line, and the start of the second. */
export function publishEndpoint(
  data: string,
  { port, helperSecret, engineSecret, pid, hasUi, container }: Endpoint,
): void {
  replaceFile(
    endpointFile(data),
    `${port} ${helperSecret} ${engineSecret}\n${pid} ${hasUi ? 'ui' : 'background'} ${container}\n`,
    0o600,
  );
}

export function removeEndpoint(data: string): void {
  rmSync(endpointFile(data), { force: true });
}

/** Whether the endpoint is that of an engine which runs where this process cannot reach it. */
export function isServedElsewhere(data: string): boolean {
  const touchedAt = statSync(endpointFile(data), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return (
    Date.now() - touchedAt < 3 * HEARTBEAT_MS && (readEndpoint(data)?.container ?? thisContainer()) !== thisContainer()
  );
}
