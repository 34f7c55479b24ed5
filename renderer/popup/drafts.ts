import { create } from 'zustand';

export interface Choice {
  picked: number[];
  typed: string;
}

/** What the person has typed and chosen for one request. */
export interface Draft {
  note: string;
  choices: Record<number, Choice>;
}

const EMPTY: Draft = { note: '', choices: {} };

/** Outside the card, which is mounted afresh at each turn to another request. */
const useDrafts = create<Record<string, Draft>>(() => ({}));

export function useDraft(id: string): [Draft, (changes: Partial<Draft>) => void] {
  const draft = useDrafts((drafts) => drafts[id] ?? EMPTY);
  return [draft, (changes) => useDrafts.setState({ [id]: { ...draft, ...changes } })];
}

export function keepDraftsOf(ids: string[]): void {
  useDrafts.setState((drafts) => Object.fromEntries(Object.entries(drafts).filter(([id]) => ids.includes(id))), true);
}
