export type HelperShell = 'bash' | 'powershell';

export const HELPER_NAME: Record<HelperShell, string> = { bash: 'hooktray-hook.sh', powershell: 'hooktray-hook.cmd' };

export interface HelperPlace {
  shell: HelperShell;
  /** With forward slashes. */
  folder: string;
  /** Whether `folder` is relative to the home folder, which lets synced dotfiles work on another machine. */
  underHome: boolean;
  isWindows?: boolean;
}
