const scripts = import.meta.glob<string>('./*/*.sql', { query: '?raw', import: 'default', eager: true });

/** Folder N takes a database from format N - 1 to format N. A released folder never changes. */
export const FORMAT_VERSION = 1;

function migrationTo(version: number): string {
  return Object.entries(scripts)
    .filter(([path]) => path.startsWith(`./${version}/`))
    .map(([, sql]) => sql)
    .join('\n');
}

export const MAIN_SCHEMA = { version: FORMAT_VERSION, migrationTo };
