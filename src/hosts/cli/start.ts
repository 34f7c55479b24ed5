import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { runProgram } from '../../lib/system/run-program';
import { oneLine } from '../../lib/text/excerpt';
import { maskSecrets } from '../../lib/text/secrets';
import { appFile, isPackaged } from '../../store/locations';
import { displayFlags, HIDDEN_FLAG, sandboxFlags } from '../launch-flags';

const MAX_REASON_LENGTH = 400;
const DOWNLOAD_NOTICE_MS = 1_500;
const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;
/** An app that dies sooner than this never started. */
const START_WINDOW_MS = 10_000;

export interface StartOptions {
  hidden?: boolean;
  ozonePlatform?: string;
}

function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** The first error that the download printed. The `electron` package follows it with one that names no cause. */
function downloadFailure(stderr: string): string {
  const errors = stderr.split('\n').filter((line) => /^\s*\[?(?:cause\]: )?\w*Error\b.*:/.test(line));
  const causes = errors.filter((line) => !line.includes('failed to install correctly'));
  return oneLine(
    maskSecrets((causes.length > 0 ? causes.slice(0, 2).join(' ') : errors[0]) ?? stderr),
    MAX_REASON_LENGTH,
  );
}

/** In a process of its own, because the `electron` package downloads its binary on first use, noisily. */
async function findElectron(): Promise<string | undefined> {
  const notice = setTimeout(() => console.log('Downloading Electron, once…'), DOWNLOAD_NOTICE_MS);
  const options = { cwd: appFile(), timeoutMs: DOWNLOAD_TIMEOUT_MS, detached: false };
  const { code, stdout, stderr } = await runProgram(process.execPath, ['-p', 'require("electron")'], options);
  clearTimeout(notice);
  if (code !== 0) {
    console.error(
      `${downloadFailure(stderr)}\nIf GitHub is out of reach, set ELECTRON_MIRROR to a mirror of Electron's releases.`,
    );
  }
  const binary = code === 0 && stdout.trim().split('\n').at(-1);
  return binary && existsSync(binary) ? binary : undefined;
}

/** Runs the tray app to its end. Gives the reason if it could not start. */
async function runTray({ hidden, ozonePlatform }: StartOptions): Promise<string | undefined> {
  if (!hasDisplay()) return 'There is no display';
  const binary = isPackaged() ? process.execPath : await findElectron();
  if (!binary) return 'Electron is not installed and could not be downloaded';
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const args = [
    ...sandboxFlags(),
    ...(ozonePlatform ? [`--ozone-platform=${ozonePlatform}`] : displayFlags()),
    ...(isPackaged() ? [] : [appFile()]),
    ...(hidden ? [HIDDEN_FLAG] : []),
  ];
  const startedAt = Date.now();
  const child = spawn(binary, args, { env, stdio: 'inherit' });
  const signals = ['SIGINT', 'SIGTERM'] as const;
  const forward = (signal: NodeJS.Signals): void => void child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  const [code] = await once(child, 'exit').catch(() => [1]);
  for (const signal of signals) process.off(signal, forward);
  if (code !== 0 && !child.killed && Date.now() - startedAt < START_WINDOW_MS) return 'Electron could not start';
  process.exitCode = code ?? 1;
  return undefined;
}

export async function start(options: StartOptions): Promise<void> {
  const obstacle = await runTray(options);
  if (obstacle === undefined) return;
  console.log(`${obstacle}, so Hooktray runs in your browser instead of the tray.`);
  await (await import('./serve')).serve(0);
}
