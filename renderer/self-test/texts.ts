import { localized } from '../../src/lib/text/localized';

export const selfTestText = localized(
  {
    title: 'Self-test',
    hint: 'Tries the guard, a backup, the log, a notification and speech in a temporary project. Your own records are not touched.',
    run: 'Run the self-test',
    running: 'Testing…',
    copy: 'Copy the report',
    results: { passed: 'Passed', warning: 'Warning', failed: 'Failed' },
  },
  {
    title: '自检',
    hint: '在临时项目中试用防护、备份、日志、通知和语音，不会改动你自己的记录。',
    run: '运行自检',
    running: '正在测试…',
    copy: '复制报告',
    results: { passed: '通过', warning: '警告', failed: '失败' },
  },
);
