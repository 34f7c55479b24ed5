import { localized } from '../text/localized';

export const trayText = localized(
  {
    open: 'Open Hooktray',
    noSessions: 'No sessions',
    waiting: (count: number) => `${count} waiting for you`,
    working: (count: number) => `${count} working`,
    connect: 'Connect to Claude Code…',
    repair: 'Not connected to Claude Code: repair…',
    guardPaused: (time: string) => `Guard paused until ${time}: resume`,
    startAtLogin: 'Start at login',
    quit: 'Quit',
    unsaved: 'This window has changes that are not saved.',
    keepEditing: 'Keep editing',
    discard: 'Discard and close',
  },
  {
    open: '打开 Hooktray',
    noSessions: '没有会话',
    waiting: (count) => `${count} 项在等你`,
    working: (count) => `${count} 个正在工作`,
    connect: '连接到 Claude Code…',
    repair: '未连接到 Claude Code：修复…',
    guardPaused: (time) => `防护已暂停至 ${time}：恢复`,
    startAtLogin: '登录时启动',
    quit: '退出',
    unsaved: '此窗口中有未保存的更改。',
    keepEditing: '继续编辑',
    discard: '放弃并关闭',
  },
);
