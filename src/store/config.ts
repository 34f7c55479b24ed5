import { statSync } from 'node:fs';
import { join } from 'node:path';
import { createQueue } from '../lib/async/queue';
import { readUserFile, writeUserFile } from '../lib/system/user-file';
import { parseJsonObject } from '../lib/text/json-document';
import { applyJsonEdits, type JsonEdit } from '../lib/text/json-edit';
import { isJsonObject, type JsonObject, valueAt } from '../lib/text/json-value';
import type { Localized } from '../lib/text/localized';
import { Problem, textOf } from '../lib/text/problem';
import type { ConfigSection, SectionShape, SectionValues } from './config-section';
import { prepareDataFolder } from './locations';

export interface SectionReading<Shape extends SectionShape> {
  values: SectionValues<Shape>;
  /** Why defaults stand in for some or all of the file's values. */
  problems: Localized[];
}

interface Snapshot {
  stamp: string;
  root: JsonObject;
  problem?: Localized;
  sections: Map<string, SectionReading<SectionShape>>;
}

/** config.json. One `stat` per read notices outside edits; an unchanged file gives the very same objects. */
export class Config {
  readonly file: string;
  private readonly inTurn = createQueue();
  private snapshot: Snapshot | undefined;

  constructor(private readonly data: string) {
    this.file = join(data, 'config.json');
  }

  read<Shape extends SectionShape>(section: ConfigSection<Shape>): SectionValues<Shape> {
    return this.inspect(section).values;
  }

  inspect<Shape extends SectionShape>(section: ConfigSection<Shape>): SectionReading<Shape> {
    const snapshot = this.load();
    const reading = snapshot.sections.get(section.name) ?? this.readSection(snapshot, section);
    snapshot.sections.set(section.name, reading);
    return reading as SectionReading<Shape>;
  }

  /** Writes the given fields and nothing else. Fields that were never set keep following the defaults. */
  update<Shape extends SectionShape>(
    section: ConfigSection<Shape>,
    changes: Partial<SectionValues<Shape>>,
  ): Promise<void> {
    return this.inTurn(undefined, async () => {
      prepareDataFolder(this.data);
      const text = readUserFile(this.file);
      const exists = isJsonObject(parseJsonObject(text ?? '', this.file)[section.name]);
      const edits: JsonEdit[] = exists ? [] : [{ op: 'set', path: [section.name], value: {} }];
      for (const [key, value] of Object.entries(changes)) {
        if (value === undefined) continue;
        if (!section.shape[key]?.safeParse(value).success) {
          throw new Problem(`That is not a valid value for "${key}".`, `“${key}”的值无效。`);
        }
        edits.push({ op: 'set', path: [section.name, key], value });
      }
      await writeUserFile(this.file, text, applyJsonEdits(text ?? '', edits, this.file));
      this.snapshot = undefined;
    });
  }

  private load(): Snapshot {
    let stamp = 'unreadable';
    try {
      const stats = statSync(this.file, { throwIfNoEntry: false });
      stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
      if (this.snapshot?.stamp !== stamp) {
        const root = stats ? parseJsonObject(readUserFile(this.file) ?? '', this.file) : {};
        this.snapshot = { stamp, root, sections: new Map() };
      }
    } catch (error) {
      this.snapshot = { stamp, root: {}, problem: textOf(error), sections: new Map() };
    }
    return this.snapshot;
  }

  private readSection({ root, problem }: Snapshot, section: ConfigSection<SectionShape>): SectionReading<SectionShape> {
    const values = { ...section.defaults };
    const problems = problem ? [problem] : [];
    const invalid = (name: string): Localized => ({
      en: `"${name}" in ${this.file} is not valid, so its default is used.`,
      zh: `${this.file} 中的“${name}”无效，已改用默认值。`,
    });
    if (section.name in root && !isJsonObject(root[section.name])) problems.push(invalid(section.name));
    for (const [key, type] of Object.entries(section.shape)) {
      const found = valueAt(root, [section.name, key]);
      if (found === undefined) continue;
      const parsed = type.safeParse(found);
      if (parsed.success) values[key] = parsed.data;
      else problems.push(invalid(`${section.name}.${key}`));
    }
    return { values, problems };
  }
}
