const scripts = import.meta.glob<string>('./*/*/*.sql', { query: '?raw', import: 'default', eager: true });

export interface Schema {
  /** The database's file in the data folder. */
  file: string;
  /** The SQL of each migration. The first makes format 1, and their number is the current format. */
  migrations: string[];
}

/** Folder `NAME/N` takes NAME.db from format N - 1 to format N. A released folder never changes. */
function schemaOf(name: string): Schema {
  const migrations: string[] = [];
  for (const [path, sql] of Object.entries(scripts)) {
    const [, database, format] = path.split('/');
    const at = Number(format) - 1;
    if (database === name) migrations[at] = `${migrations[at] ?? ''}${sql}\n`;
  }
  return { file: `${name}.db`, migrations };
}

export const MAIN_SCHEMA = schemaOf('hooktray');
export const BACKUPS_SCHEMA = schemaOf('backups');
