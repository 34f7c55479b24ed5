import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { foldersUp } from '../../lib/system/folders';
import type { RunResult } from '../../lib/system/run-program';
import { valueAt } from '../../lib/text/json-value';
import { readConfigData } from '../../store/project-files';
import { runOnCopy } from './copy';
import { failureOf, type Job, printedResult, type Result, runTool } from './job';

const CONFIG_NAMES = ['biome.json', 'biome.jsonc', '.biome.json', '.biome.jsonc'];
const MAX_EXTENDS_DEPTH = 2;
const DEFAULT_MAX_SIZE = 2 ** 20;
const SYNTAX_ERROR = /aborted due to parsing errors/;
const FORMAT = ['format', '--no-errors-on-unmatched'];
const COLOR_RESET = '\x1b[0m';

/** The section of Biome's configuration that governs each kind of file. */
const LANGUAGES: Record<string, RegExp> = {
  javascript: /^([cm]?[jt]s|[jt]sx)$/,
  json: /^jsonc?$/,
  css: /^css$/,
  graphql: /^(graphql|gql)$/,
};

const nearestConfig = (folder: string): string[] =>
  foldersUp(folder)
    .flatMap((each) => CONFIG_NAMES.map((name) => join(each, name)))
    .filter(existsSync)
    .slice(0, 1);

/** A configuration and the files that it extends, strongest first. `//` is the monorepo's. */
function layersOf(file: string, depth = 0): unknown[] {
  const config = readConfigData(file);
  const bases = [depth < MAX_EXTENDS_DEPTH ? valueAt(config, ['extends']) : []]
    .flat()
    .flatMap((base) => (base === '//' ? nearestConfig(dirname(dirname(file))) : pathsOf(base, file)));
  return [config, ...bases.reverse().flatMap((base) => layersOf(base, depth + 1))];
}

const pathsOf = (base: unknown, file: string): string[] =>
  typeof base === 'string' ? [resolve(dirname(file), base)] : [];

const setting = (layers: unknown[], ...path: string[]): unknown =>
  layers.map((layer) => valueAt(layer, path)).find((value) => value !== undefined);

/** Whether a configuration has the formatter on for a kind of file, or for any kind if none is given. */
export function biomeFormats(file: string, kind?: string): boolean {
  const layers = layersOf(file);
  const isOn = (language: string): boolean =>
    (setting(layers, language, 'formatter', 'enabled') ?? setting(layers, 'formatter', 'enabled')) !== false;
  const languages = Object.keys(LANGUAGES);
  if (kind === undefined) return languages.some(isOn);
  return isOn(languages.find((language) => LANGUAGES[language]?.test(kind)) ?? kind);
}

/** Biome applies its exclusions to standard input too, except for the size limit. */
function isTooLarge({ folder, source }: Job): boolean {
  const layers = nearestConfig(folder).flatMap((file) => layersOf(file));
  return Buffer.byteLength(source) > Number(setting(layers, 'files', 'maxSize') ?? DEFAULT_MAX_SIZE);
}

/** With colours off, older versions swap characters in the code for plainer ones: "✔" becomes "√". */
async function print(job: Job): Promise<RunResult> {
  const ran = await runTool(job, [...FORMAT, '--colors=force', `--stdin-file-path=${job.file}`]);
  return { ...ran, stdout: ran.stdout.replaceAll(COLOR_RESET, ''), stderr: stripVTControlCharacters(ran.stderr) };
}

const unusualCharacters = (text: string): string => text.replace(/[\s -~]+/g, '');

export async function formatWithBiome(job: Job): Promise<Result> {
  if (isTooLarge(job)) return { text: job.source };
  const printed = await print(job);
  const isWhole = unusualCharacters(printed.stdout) === unusualCharacters(job.source);
  if (printed.code === 0 && isWhole) return printedResult(job, printed);
  if (printed.code === null) return failureOf(printed);

  // Only a check of the file itself tells one that is excluded from one that is broken.
  const checked = await runTool(job, [...FORMAT, '--colors=off', job.file]);
  if (checked.code === 0) return { text: job.source };
  // Version 1 says where the error is only when it reads the file itself.
  if (SYNTAX_ERROR.test(printed.stderr) && !/:\d+:\d+ /.test(printed.stderr)) {
    return { outcome: 'syntax', message: checked.stderr };
  }
  if (printed.code !== 0) return failureOf(printed, SYNTAX_ERROR);
  // Older versions print no invisible characters.
  const rewritten = await runOnCopy(job, (copy) => runTool(copy, [...FORMAT, '--colors=off', '--write', copy.file]));
  return printedResult(job, rewritten, SYNTAX_ERROR);
}
