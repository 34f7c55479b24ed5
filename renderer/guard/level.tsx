import type { ReactElement } from 'react';
import { LEVELS, type Level } from '../../src/features/guard/types';
import { Segmented } from '../components/segmented';
import { Badge } from '../components/status';
import { useText } from '../shell/appearance';
import { guardText } from './texts';

export const LEVEL_TONES = { deny: 'danger', ask: 'warning', off: 'neutral' } as const;

export function LevelBadge({ level }: { level: Level }): ReactElement {
  return <Badge tone={LEVEL_TONES[level]}>{useText(guardText).levels[level]}</Badge>;
}

export function LevelChoice(props: { value: Level; onChange(level: Level): void }): ReactElement {
  const text = useText(guardText);
  return (
    <Segmented label={text.level} options={LEVELS.map((value) => ({ value, label: text.levels[value] }))} {...props} />
  );
}
