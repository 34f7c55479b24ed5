import { outputOf } from '../../../lib/system/program-output';
import type { WindowSystem } from './window-system';

const MAX_ANCESTORS = 16;

/** Activates the nearest ancestor that has a window: Windows Terminal, a console or an editor. */
const raiseScript = (pid: number): string =>
  [
    `$id = ${pid}`,
    `foreach ($step in 1..${MAX_ANCESTORS}) {`,
    '  $process = Get-Process -Id $id -ErrorAction Stop',
    // A shell started from the Start menu has the desktop for a parent, whose window is the taskbar.
    "  if ($process.ProcessName -eq 'explorer') { break }",
    '  if ($process.MainWindowHandle -ne 0) { [void](New-Object -ComObject WScript.Shell).AppActivate($id); exit 0 }',
    "  $id = [int](Get-CimInstance Win32_Process -Filter ('ProcessId=' + $id)).ParentProcessId",
    '}',
    'exit 1',
  ].join('\n');

export const windows: WindowSystem = {
  canRaise: ({ pid }) => pid !== undefined,
  async raise(pid) {
    await outputOf('powershell', ['-NoProfile', '-NonInteractive', '-Command', raiseScript(pid)], {
      timeout: 10_000,
    });
  },
  // Windows does not tell which tab of a terminal is shown.
  isInFront: async () => false,
};
