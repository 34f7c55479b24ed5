import { type Localized, localized } from '../text/localized';
import { codeOf } from '../text/problem';

/** File modes refuse with EACCES. The privacy settings of macOS, and Windows, refuse with EPERM. */
export const isAccessRefused = (error: unknown): boolean => ['EACCES', 'EPERM'].includes(codeOf(error) ?? '');

/** How to let Hooktray into a folder that it may not list. */
export const accessAdvice = (): Localized =>
  process.platform === 'darwin'
    ? localized(
        'Allow Hooktray in System Settings > Privacy & Security, under Files and Folders or Full Disk Access.',
        '请在“系统设置 > 隐私与安全性”的“文件与文件夹”或“完全磁盘访问权限”中允许 Hooktray。',
      )
    : localized(
        "Check the folder's permissions, and run Hooktray as the same user as the agent.",
        '请检查该文件夹的权限，并以与智能体相同的用户运行 Hooktray。',
      );
