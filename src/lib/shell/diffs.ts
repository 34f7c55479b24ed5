const HEADER =
  /^(?:(?:\+\+\+|---|\*\*\*) |diff --git (?:"[^"\n]*"|\S+) (?="?b\/)|((?:rename|copy) to |rename from ))([^\t\r\n]+)/gm;
/** In a context diff, `*** 1,4 ****` and `--- 1,4 ----` start a hunk. */
const NO_FILE = /^(?:\/dev\/null|[\d,]+ [-*]{4})$/;

/** Git puts a name with unusual characters in quotes, with its bytes in octal. */
function unquoted(name: string): string {
  if (name[0] !== '"') return name;
  const escaped = name
    .slice(1, -1)
    .replace(/\\([0-7]{3})|\\(.)|%/g, (_, octal?: string, plain = '%25') =>
      octal ? `%${Number.parseInt(octal, 8).toString(16).padStart(2, '0')}` : plain,
    );
  try {
    return decodeURIComponent(escaped);
  } catch {
    return name;
  }
}

/** The files that a diff changes, without as many leading folders as `-p` strips. By default, git's `a/` and `b/` go. */
export function filesOfDiff(diff: string, strip?: string): string[] {
  const names = Array.from(diff.matchAll(HEADER), ([, isBare, given = '']) => {
    const name = unquoted(given);
    if (NO_FILE.test(name)) return '';
    if (isBare) return name;
    return strip === undefined ? name.replace(/^[ab]\//, '') : name.split(/\/+/).slice(Number(strip)).join('/');
  });
  return [...new Set(names)].filter(Boolean);
}
