import { outputOf } from '../../../lib/system/program-output';
import type { WindowSystem } from './window-system';

/** For terminals that tell a tab's tty. The tty arrives as an argument, never as part of the script. */
const SCRIPTS = new Map([
  [
    'com.apple.Terminal',
    {
      frontTty: 'tty of selected tab of front window',
      select: `repeat with w in windows
        repeat with t in tabs of w
          if tty of t is item 1 of argv then
            set selected of t to true
            set miniaturized of w to false
            set index of w to 1
          end if
        end repeat
      end repeat`,
    },
  ],
  [
    'com.googlecode.iterm2',
    {
      frontTty: 'tty of current session of current window',
      select: `repeat with w in windows
        repeat with t in tabs of w
          repeat with s in sessions of t
            if tty of s is item 1 of argv then
              select w
              select t
              select s
            end if
          end repeat
        end repeat
      end repeat`,
    },
  ],
]);

function tell(bundleId: string, body: string, ...args: string[]): Promise<string> {
  return outputOf('osascript', [
    '-e',
    `on run argv\ntell application id "${bundleId}"\n${body}\nend tell\nend run`,
    ...args,
  ]);
}

const ttyOf = async (pid: number): Promise<string> => `/dev/${await outputOf('ps', ['-o', 'tty=', '-p', String(pid)])}`;

export const macos: WindowSystem = {
  canRaise: ({ bundleId }) => bundleId !== undefined,

  async raise(pid, { bundleId = '' }) {
    await outputOf('open', ['-b', bundleId]);
    const script = SCRIPTS.get(bundleId);
    // Choosing the tab needs the Automation permission. Without it the app is in front all the same.
    if (script) await tell(bundleId, script.select, await ttyOf(pid)).catch(() => {});
  },

  async isInFront(pid, { bundleId = '' }) {
    const script = SCRIPTS.get(bundleId);
    if (!script) return false;
    const front = await outputOf('lsappinfo', ['info', '-only', 'bundleid', await outputOf('lsappinfo', ['front'])]);
    return front.includes(`"${bundleId}"`) && (await tell(bundleId, script.frontTty)) === (await ttyOf(pid));
  },
};
