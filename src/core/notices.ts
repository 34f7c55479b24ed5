import type { Engine } from './engine';
import { addNotice } from './notice-history';
import type { NewNotice } from './notice-types';

/** Puts a line in the Inbox history, unless one with the same key is there. `whenNew` gets its id. */
export function postNotice(engine: Engine, notice: NewNotice, whenNew?: (id: number) => void): void {
  engine.writes.add(() => {
    const id = addNotice(engine.store.db, notice);
    if (id === null) return;
    engine.changed('inbox');
    whenNew?.(id);
  });
}
