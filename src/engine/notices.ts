import { addNotice } from '../features/inbox/history';
import type { NewNotice } from '../features/inbox/types';
import type { Engine } from './engine';

/** Puts a line in the Inbox history. Returns its id, or null if one with the same key is already there. */
export function postNotice(engine: Engine, notice: NewNotice): number | null {
  const id = addNotice(engine.store.db, notice);
  if (id !== null) engine.changed('inbox');
  return id;
}
