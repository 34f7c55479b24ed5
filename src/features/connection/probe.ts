import { randomUUID } from 'node:crypto';
import { handlerFor } from '../../agents/claude/own-handlers';
import { PROBE_TYPE } from '../../agents/claude/probe';
import { helperPlace } from '../../core/helper-place';
import { findGitBash } from '../../lib/system/git-bash';
import { runProgram } from '../../lib/system/run-program';
import { Problem } from '../../lib/text/problem';
import { diagnosticsFile } from '../../store/diagnostics';
import type { Locations } from '../../store/locations';

const PROBE_TIMEOUT_MS = 20_000;

function shellFor(shell: string): [program: string, ...flags: string[]] {
  if (shell === 'powershell') return ['powershell', '-NoProfile', '-NonInteractive', '-Command'];
  return [(process.platform === 'win32' && findGitBash(process.env)) || '/bin/sh', '-c'];
}

/** Sends a test event through the very command that the client runs. Returns the round trip in milliseconds. */
export async function probeConnection(locations: Locations): Promise<number> {
  const place = helperPlace(locations);
  const [program, ...flags] = shellFor(place.shell);
  const message = randomUUID();
  const payload = { hook_event_name: 'Notification', notification_type: PROBE_TYPE, message, cwd: locations.home };
  const started = performance.now();
  const { stdout } = await runProgram(program, [...flags, String(handlerFor(place, 'Notification').command)], {
    env: { ...process.env, HOME: locations.home },
    input: JSON.stringify(payload),
    timeoutMs: PROBE_TIMEOUT_MS,
  });
  if (stdout.includes(message)) return performance.now() - started;
  const log = diagnosticsFile(locations.data);
  throw new Problem(
    `The test event did not come back. Check that ${place.shell} is installed, and look at ${log}.`,
    `测试事件没有返回。请确认已安装 ${place.shell}，并查看 ${log}。`,
  );
}
