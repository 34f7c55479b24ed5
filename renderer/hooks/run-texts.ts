import { localized } from '../../src/lib/text/localized';

export const runText = localized(
  {
    title: 'Recent runs',
    outcomes: {
      ok: 'Ran',
      failed: 'Failed',
      'timed-out': 'Timed out',
      cancelled: 'Cancelled',
      blocked: 'Blocked',
      matched: 'Matched',
      'unnamed-failure': 'A hook failed',
      'unnamed-block': 'A hook blocked',
    },
    flags: { failing: 'Failing', 'among-failing': 'Failing?', slow: 'Slow', 'among-slow': 'Slow?' },
    troubles: {
      'among-failing': (count: number) =>
        `A hook failed on each of the last ${count} calls that this one matched. The test bench shows whether it is this one.`,
      failing: (count: number) => `This hook failed on each of its last ${count} runs.`,
      slow: (count: number, time: string) => `This hook held up each of its last ${count} calls for ${time} or more.`,
      'among-slow': (count: number, time: string) =>
        `Each of the last ${count} timed calls that this hook matched waited ${time} or more. Claude Code does not time a silent hook, so the cause may be another one. The test bench times this one alone.`,
    },
    exit: (code: number) => `Exit ${code}`,
    atMost: 'The wait for all the hooks of this call',
    matchedNote:
      'Matched: only the matching rules say that it ran. Claude Code records nothing of a hook that succeeds silently.',
    unnamedNote: 'Claude Code did not record which hook failed or blocked. This one matched the call.',
    none: 'No run shows in the latest sessions.',
    untraced:
      'On this event Claude Code records a run at most when the hook prints something or fails. It may have run unseen.',
    unsaved: 'This hook is not saved yet, so it has not run.',
    showAll: (count: number) => `Show all ${count}`,
  },
  {
    title: '最近的运行',
    outcomes: {
      ok: '已运行',
      failed: '失败',
      'timed-out': '超时',
      cancelled: '已取消',
      blocked: '已阻止',
      matched: '已匹配',
      'unnamed-failure': '有钩子失败',
      'unnamed-block': '有钩子阻止',
    },
    flags: { failing: '持续失败', 'among-failing': '可能失败', slow: '缓慢', 'among-slow': '可能缓慢' },
    troubles: {
      'among-failing': (count) => `此钩子匹配的最近 ${count} 次调用中，每次都有钩子失败。测试台可以确认是不是它。`,
      failing: (count) => `此钩子最近 ${count} 次运行全部失败。`,
      slow: (count, time) => `此钩子让最近 ${count} 次调用每次都至少等待了 ${time}。`,
      'among-slow': (count, time) =>
        `此钩子匹配的最近 ${count} 次有计时的调用每次都至少等待了 ${time}。Claude Code 不为没有输出的钩子计时，因此也可能是其他钩子造成的。测试台可以单独为它计时。`,
    },
    exit: (code) => `退出码 ${code}`,
    atMost: '此次调用等待所有钩子的时间',
    matchedNote: '已匹配：仅根据匹配规则推断它运行过。钩子成功且没有输出时，Claude Code 不作记录。',
    unnamedNote: 'Claude Code 没有记录是哪个钩子失败或阻止的。此钩子匹配了该调用。',
    none: '最近的会话中没有它的运行记录。',
    untraced: '对于此事件，Claude Code 至多在钩子有输出或失败时才作记录。它可能运行过而未留下痕迹。',
    unsaved: '此钩子尚未保存，因此还没有运行过。',
    showAll: (count) => `显示全部 ${count} 条`,
  },
);
