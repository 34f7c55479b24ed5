import { localized } from '../../src/text/localized';

export const shellText = localized(
  {
    navigation: 'Views',
    views: {
      inbox: 'Inbox',
      hooks: 'Hooks',
      backups: 'Backups',
      log: 'Log',
      guard: 'Guard',
      projects: 'Projects',
      settings: 'Settings',
    },
    crashed: 'This view ran into an error. Open another view and come back, or reload the window.',
    unread: (count: number) => `${count} unread`,
    notificationsOff: 'Let this page notify you, so that you can leave it in the background.',
    allowNotifications: 'Allow notifications',
    linkDown: 'The connection to Hooktray is lost',
    linkDownDetail: 'You will not be told when Claude needs you. Requests go to the terminal. Trying again…',
    linkRefused: 'This page is no longer let in',
    linkRefusedDetail: 'Each start of “hooktray serve” prints a new address. Open the latest one.',
  },
  {
    navigation: '视图',
    views: {
      inbox: '收件箱',
      hooks: '钩子',
      backups: '备份',
      log: '日志',
      guard: '防护',
      projects: '项目',
      settings: '设置',
    },
    crashed: '此视图出错了。请切换到其他视图再返回，或重新加载窗口。',
    unread: (count) => `${count} 条未读`,
    notificationsOff: '允许此页面发送通知，就可以把它留在后台。',
    allowNotifications: '允许通知',
    linkDown: '与 Hooktray 的连接已断开',
    linkDownDetail: 'Claude 需要你时将不会收到提醒，请求会交给终端。正在重试…',
    linkRefused: '此页面已无权访问',
    linkRefusedDetail: '每次启动“hooktray serve”都会输出新的地址。请打开最新的那个。',
  },
);
