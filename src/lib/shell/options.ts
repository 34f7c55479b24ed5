const lists = new Map<string, { whole: Set<string>; starts: string[] }>();

/** Names are separated by spaces. `--rec*` takes any spelling that starts so, since programs accept abbreviations. */
export function isOneOf(word: string | undefined, names: string): boolean {
  let list = lists.get(names);
  if (!list) {
    const all = names.split(' ');
    list = { whole: new Set(all), starts: all.filter((name) => name.endsWith('*')).map((name) => name.slice(0, -1)) };
    lists.set(names, list);
  }
  return (
    word !== undefined &&
    (list.whole.has(word) || (list.starts.length > 0 && list.starts.some((start) => word.startsWith(start))))
  );
}

/** Arguments read the way getopt does: clusters, attached values, `--`, and options after operands. */
export class Options {
  readonly operands: string[] = [];
  /** How many operands came before `--`, if there was one. */
  readonly separatorAt: number | undefined;
  private readonly given: [name: string, value?: string][] = [];

  /** `valued` names the options that take a value. With `untilOperand`, the first operand ends the options. */
  constructor(args: readonly string[], valued = '', untilOperand = false) {
    let at = 0;
    for (; at < args.length; at++) {
      const word = args[at] as string;
      if (word === '--') {
        this.separatorAt = this.operands.length;
        at++;
        break;
      }
      if (word[0] !== '-' || word === '-') {
        if (untilOperand) break;
        this.operands.push(word);
      } else if (word[1] === '-' || isOneOf(word, valued)) {
        const equals = word.indexOf('=');
        if (equals > 0) this.given.push([word.slice(0, equals), word.slice(equals + 1)]);
        else this.given.push([word, isOneOf(word, valued) ? args[++at] : undefined]);
      } else {
        for (let letter = 1; letter < word.length; letter++) {
          const name = `-${word[letter]}`;
          const takesValue = isOneOf(name, valued);
          this.given.push([name, takesValue ? word.slice(letter + 1) || args[++at] : undefined]);
          if (takesValue) break;
        }
      }
    }
    this.operands = this.operands.concat(args.slice(at));
  }

  has(names: string): boolean {
    return this.given.some(([name]) => isOneOf(name, names));
  }

  values(names: string): string[] {
    return this.given.flatMap(([name, value]) => (value !== undefined && isOneOf(name, names) ? [value] : []));
  }

  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }
}

/** A table whose keys each list several names, as a map from each name. */
export function byName<T>(table: Record<string, T>): Map<string, T> {
  return new Map(Object.entries(table).flatMap(([names, value]) => names.split(' ').map((name) => [name, value])));
}
