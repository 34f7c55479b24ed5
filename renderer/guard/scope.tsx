import type { ReactElement } from 'react';
import { projectName } from '../../src/store/project';
import { useQuery } from '../bridge/use-query';
import { Select } from '../components/fields';
import { useShortPath } from '../components/path';
import { useText } from '../shell/appearance';
import { guardText } from './texts';

export function useScopeName(): (repository: string | undefined) => string {
  const text = useText(guardText);
  return (repository) => (repository ? text.inProject(projectName(repository)) : text.everywhere);
}

interface ScopeSelectProps {
  /** A repository's folder, or none for everywhere. */
  value: string | undefined;
  onChange(repository: string | undefined): void;
}

/** Worktrees share their repository's rules, so each repository is offered once. */
export function ScopeSelect({ value = '', onChange }: ScopeSelectProps): ReactElement {
  const text = useText(guardText);
  const shortPath = useShortPath();
  const known = useQuery('app.projects').data?.map(({ repository }) => repository) ?? [];
  const options = [...new Set(['', ...known, value])].map((repository) => ({
    value: repository,
    label: repository ? text.inProject(shortPath(repository)) : text.everywhere,
  }));
  return (
    <Select
      aria-label={text.holds}
      className="flex-1"
      value={value}
      options={options}
      onChange={(next) => onChange(next || undefined)}
    />
  );
}
