import { Moon, Volume2, VolumeX } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Overview } from '../../src/features/alerts/calls';
import { FOREVER } from '../../src/features/alerts/quiet';
import { QUIET_WORDS } from '../../src/features/alerts/wording';
import { call } from '../bridge/call';
import { Button, IconButton } from '../components/button';
import { Menu } from '../components/menu';
import { attempt } from '../components/toast';
import { LOCALES, useLanguage } from '../shell/appearance';
import { navigate } from '../shell/navigation';

const quietUntil = (until: number): unknown => attempt(call('inbox.setQuietUntil', { until }));

export function QuietControls({ overview: { quiet, muted } }: { overview: Overview }): ReactElement {
  const language = useLanguage();
  const text = QUIET_WORDS[language];
  const ends = quiet.reason && quiet.changesAt && new Date(quiet.changesAt);
  const label = ends ? text.quietUntil(ends.toLocaleTimeString(LOCALES[language], { timeStyle: 'short' })) : text.quiet;
  return (
    <div className="ml-auto flex gap-1">
      <Menu
        items={[
          ...Object.entries(text.quietFor).map(([minutes, label]) => ({
            label,
            onSelect: () => quietUntil(Date.now() + Number(minutes) * 60_000),
          })),
          { label: text.quietForever, onSelect: () => quietUntil(FOREVER) },
          quiet.reason === 'manual' && { label: text.quietOff, onSelect: () => quietUntil(0) },
          { label: text.quietHours, onSelect: () => navigate({ view: 'settings', params: { section: 'alerts' } }) },
        ]}
      >
        <Button variant={quiet.reason ? 'primary' : 'ghost'} icon={Moon}>
          <span className="max-sm:sr-only">{label}</span>
        </Button>
      </Menu>
      <IconButton
        icon={muted ? VolumeX : Volume2}
        className="max-sm:hidden"
        variant={muted ? 'primary' : 'ghost'}
        label={text.mute}
        aria-pressed={muted}
        onClick={() => attempt(call('preferences.setAlerts', { muted: !muted }))}
      />
    </div>
  );
}
