import { localized } from '../../../lib/text/localized';
import { escapeMarkup, quoteForPowerShell, quoteForShell } from '../../../lib/text/quote';
import { commandHook, field, type Recipe, recipe } from './recipe';

interface System {
  name: string;
  needs: string[];
  shell?: 'powershell';
  command(message: string): string;
}

/** notify-send reads backslash escapes in the body, and the daemon reads markup. */
const escapeBody = (text: string): string => escapeMarkup(text.replaceAll('\\', '\\\\'));

/** The message travels as an argument or on stdin, never as part of a program. */
const SYSTEMS: System[] = [
  {
    name: 'macOS',
    needs: [],
    command: (message) =>
      `m=${quoteForShell(message)}; osascript -e 'on run argv' -e 'display notification (item 1 of argv) with title "Claude Code"' -e 'end run' -- "$m"; printf '%s\\n' "$m" | say`,
  },
  {
    name: 'Linux',
    needs: ['notify-send', 'espeak-ng'],
    command: (message) =>
      `notify-send -- 'Claude Code' ${quoteForShell(escapeBody(message))}; printf '%s\\n' ${quoteForShell(message)} | espeak-ng --stdin`,
  },
  {
    name: 'Windows',
    needs: [],
    shell: 'powershell',
    command: (message) =>
      [
        `$m = ${quoteForPowerShell(message)}`,
        'Add-Type -AssemblyName System.Windows.Forms, System.Drawing, System.Speech',
        '$n = New-Object System.Windows.Forms.NotifyIcon',
        '$n.Icon = [System.Drawing.SystemIcons]::Information',
        '$n.Visible = $true',
        "$n.ShowBalloonTip(5000, 'Claude Code', $m, 'Info')",
        '(New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak($m)',
        '$n.Dispose()',
      ].join('; '),
  },
];

export const NOTIFY_RECIPES: Recipe[] = SYSTEMS.map(({ name, needs, shell, command }) =>
  recipe({
    id: `notify-${name.toLowerCase()}`,
    title: localized(`Notify and speak on ${name}`, `在 ${name} 上通知并朗读`),
    summary: localized(
      'Shows a desktop notification and says it aloud when Claude waits for you or finishes.',
      'Claude 等你或完成时，显示桌面通知并朗读。',
    ),
    needs,
    builtIn: 'speech',
    system: name,
    fields: {
      waiting: field('When Claude waits', 'Claude 等待时', 'Claude needs you'),
      finished: field('When Claude finishes', 'Claude 完成时', 'Claude has finished'),
    },
    hooks: ({ waiting, finished }) =>
      Object.entries({ Notification: waiting, Stop: finished }).map(([event, message]) =>
        commandHook(event, undefined, command(message), { ...(shell && { shell }), timeout: 20 }),
      ),
  }),
);
