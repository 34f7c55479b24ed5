import type { NewNotice } from '../features/alerts/types';
import type { Engine } from './engine';
import { addNotice } from './notice-history';

/** Puts a line in the Inbox history. Returns its id, or null if one with the same key is already there. */
export function postNotice(engine: Engine, notice: NewNotice): number | null {
  const id = addNotice(engine.store.db, notice);
  if (id !== null) engine.changed('inbox');
  return id;
}
