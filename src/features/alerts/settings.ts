import * as z from 'zod/mini';
import { configSection } from '../../store/config-section';

export const SOUNDS = ['none', 'knock', 'chime', 'rise', 'fall', 'tick'] as const;
export type Sound = (typeof SOUNDS)[number];

const seconds = (least: number) => z.int().check(z.gte(least), z.lte(86_400));
const shortText = z.string().check(z.maxLength(200));
/** An empty string stands for the built-in choice. */
const perLanguage = z.object({ en: shortText, zh: shortText });
const clockTime = z.string().check(z.regex(/^([01]\d|2[0-3]):[0-5]\d$/));

const kindPreferences = z.object({
  notify: z.boolean(),
  speak: z.boolean(),
  sound: z.enum(SOUNDS),
  phrase: perLanguage,
});
export type KindPreferences = z.output<typeof kindPreferences>;

const kind = (speak: boolean, sound: Sound): KindPreferences => ({
  notify: true,
  speak,
  sound,
  phrase: { en: '', zh: '' },
});

const NEXT_HOTKEY = 'Control+Alt+Shift+N';

export const alertsSection = configSection(
  'alerts',
  {
    permission: kindPreferences,
    question: kindPreferences,
    finished: kindPreferences,
    failed: kindPreferences,
    idle: kindPreferences,
    /** No speech and no sounds. Notifications and popups stay. */
    muted: z.boolean(),
    voice: perLanguage,
    rate: z.number().check(z.gte(0.5), z.lte(2)),
    /** A shorter turn makes no notification and no sound. */
    notifyTurnsOverSeconds: seconds(0),
    speakTurnsOverSeconds: seconds(0),
    idleAfterFinished: z.boolean(),
    /** Zero switches the reminder off. */
    remindAfterSeconds: seconds(0),
    holdBackInFront: z.boolean(),
    quietHours: z.nullable(z.object({ from: clockTime, to: clockTime })),
    /** What switching quiet hours on starts from. */
    lastQuietHours: z.object({ from: clockTime, to: clockTime }),
    popups: z.boolean(),
    handBackSeconds: seconds(1),
    hotkeys: z.object({
      focus: shortText,
      allow: shortText,
      deny: shortText,
      next: z._default(shortText, NEXT_HOTKEY),
    }),
  },
  {
    permission: kind(true, 'knock'),
    question: kind(true, 'rise'),
    finished: kind(true, 'chime'),
    failed: kind(true, 'fall'),
    idle: kind(false, 'none'),
    muted: false,
    voice: { en: '', zh: '' },
    rate: 1,
    notifyTurnsOverSeconds: 10,
    speakTurnsOverSeconds: 30,
    idleAfterFinished: false,
    remindAfterSeconds: 120,
    holdBackInFront: true,
    quietHours: null,
    lastQuietHours: { from: '22:00', to: '08:00' },
    popups: true,
    handBackSeconds: 30,
    hotkeys: { focus: 'Control+Alt+Shift+H', allow: '', deny: 'Control+Alt+Shift+D', next: NEXT_HOTKEY },
  },
);

export type AlertPreferences = typeof alertsSection.defaults;
export type HotkeyAction = keyof AlertPreferences['hotkeys'];
