import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Where the running engine listens. The secrets let a helper send events; they cannot answer or change anything. */
export interface Endpoint {
  port: number;
  helperSecret: string;
  engineSecret: string;
}

const endpointFile = (data: string): string => join(data, 'endpoint');

export function readEndpoint(data: string): Endpoint | undefined {
  try {
    const [port, helperSecret, engineSecret] = readFileSync(endpointFile(data), 'utf8').trim().split(' ');
    return helperSecret && engineSecret ? { port: Number(port), helperSecret, engineSecret } : undefined;
  } catch {
    return undefined;
  }
}

export function removeEndpoint(data: string): void {
  rmSync(endpointFile(data), { force: true });
}

/** Returns a function that withdraws it, unless a later engine has published its own. */
export function publishEndpoint(data: string, { port, helperSecret, engineSecret }: Endpoint): () => void {
  const file = endpointFile(data);
  writeFileSync(`${file}.${process.pid}`, `${port} ${helperSecret} ${engineSecret}\n`, { mode: 0o600 });
  renameSync(`${file}.${process.pid}`, file);
  return () => {
    if (readEndpoint(data)?.engineSecret === engineSecret) removeEndpoint(data);
  };
}
