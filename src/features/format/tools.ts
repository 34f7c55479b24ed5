import { dirname, join } from 'node:path';
import { foldersUp } from '../../lib/system/folders';
import { findCommand } from '../../lib/system/programs';
import type { Variables } from '../../lib/system/variables';
import { stringAt, valueAt } from '../../lib/text/json-value';
import { readConfigData, readConfigText } from '../../store/project-files';
import { formatWithBiome } from './biome';
import { fixWithEslint } from './eslint';
import { type Job, printedResult, type Result, runTool } from './job';
import { findBiome, findPackage } from './node-packages';
import type { PrettierPool } from './prettier-pool';
import { blackReaches } from './scope/black';
import { goReaches } from './scope/go';
import { ruffReaches } from './scope/ruff';
import type { ToolId } from './settings';

interface Traits {
  /** Extensions that the tool formats. */
  kinds: readonly string[];
  /** Extensions that it formats only if no other tool of the project does. */
  alsoKinds?: readonly string[] | 'any';
  /** The language has no other formatter, so it needs no marker. */
  isStandard?: true;
  /** Without this, the program of the tool's id is looked for on the project's PATH. */
  locate?(folder: string, env: Variables): string | undefined;
  /** Whether the tool's configuration includes the file, for a tool that ignores exclusions when it is handed one. */
  reaches?(job: Job): boolean;
}

/** A tool that is slow to start has `runAll`, and gets all files under one configuration in one call. */
export type Tool = Traits &
  ({ run(job: Job, prettier: PrettierPool): Promise<Result> } | { runAll(jobs: readonly Job[]): Promise<Result[]> });

const words = (text: string): string[] => text.split(' ');
const SCRIPTS = words('js jsx mjs cjs ts tsx mts cts');
const AT_LINE_AND_COLUMN = /:\d+:\d+: /;

const filesUp = ({ file, root }: Job, name: string): string[] =>
  foldersUp(dirname(file), root).map((folder) => join(folder, name));

const printing =
  (argsFor: (job: Job) => string[], syntaxError?: RegExp) =>
  async (job: Job): Promise<Result> =>
    printedResult(job, await runTool(job, argsFor(job)), syntaxError);

const ruff = (...command: string[]): Pick<Traits, 'reaches'> & { run(job: Job): Promise<Result> } => ({
  reaches: ruffReaches,
  run: printing(({ file }) => [...command, '--force-exclude', `--stdin-filename=${file}`], /^error: Failed to parse/m),
});

/** What `cargo fmt` would pass. */
function rustEdition(job: Job): string[] {
  const manifests = filesUp(job, 'Cargo.toml').map(readConfigData);
  const crate = manifests.map((manifest) => valueAt(manifest, ['package'])).find(Boolean);
  const edition = valueAt(crate, ['edition', 'workspace'])
    ? manifests.map((manifest) => stringAt(manifest, 'workspace', 'package', 'edition')).find(Boolean)
    : stringAt(crate, 'edition');
  return edition ? [`--edition=${edition}`] : [];
}

const ignoresShellFiles = (job: Job): boolean =>
  filesUp(job, '.editorconfig').some((file) => /^\s*ignore\s*=\s*true/m.test(readConfigText(file)));

/** Files are named by absolute paths that stay text, so no name can pass for an option or a command. */
export const TOOLS: Record<ToolId, Tool> = {
  prettier: {
    kinds: [...SCRIPTS, ...words('json jsonc json5 css scss less html vue md mdx yaml yml graphql gql hbs')],
    // Plugins add languages, and only Prettier can say which.
    alsoKinds: 'any',
    locate: (folder, env) => findPackage('prettier', 'prettier', folder, env),
    run: (job, prettier) => prettier.format(job),
  },
  biome: {
    kinds: [...SCRIPTS, ...words('json jsonc css graphql gql')],
    alsoKinds: words('vue svelte astro html md yaml yml grit'),
    locate: findBiome,
    run: formatWithBiome,
  },
  ruff: { kinds: words('py pyi ipynb'), ...ruff('format') },
  black: {
    kinds: words('py pyi'),
    reaches: blackReaches,
    run: printing(({ file }) => ['--quiet', `--stdin-filename=${file}`, '-'], /^error: cannot (format|parse)/m),
  },
  gofmt: {
    kinds: ['go'],
    isStandard: true,
    reaches: goReaches,
    run: printing(({ file }) => [file], AT_LINE_AND_COLUMN),
  },
  rustfmt: {
    kinds: ['rs'],
    isStandard: true,
    // Given a path, rustfmt would go on into the modules that the file declares.
    run: async (job) => printedResult(job, await runTool(job, rustEdition(job), dirname(job.file)), /--> <?stdin/),
  },
  'clang-format': {
    kinds: words('c h cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp tcc m mm cu cuh'),
    run: printing(({ file }) => [file]),
  },
  shfmt: {
    kinds: words('sh bash bats mksh'),
    // Versions before 3.8 refuse the flag, so it is given only where it matters.
    run: printing((job) => [...(ignoresShellFiles(job) ? ['--apply-ignore'] : []), job.file], AT_LINE_AND_COLUMN),
  },
  eslint: {
    kinds: [...SCRIPTS, ...words('vue svelte astro')],
    locate: (folder, env) => findPackage('eslint', 'eslint', folder, env),
    runAll: fixWithEslint,
  },
  'ruff-check': {
    kinds: words('py pyi ipynb'),
    locate: (_, env) => findCommand('ruff', env),
    ...ruff('check', '--fix', '--exit-zero'),
  },
};

export function locateTool(id: ToolId, folder: string, env: Variables): string | undefined {
  const { locate } = TOOLS[id];
  return locate ? locate(folder, env) : findCommand(id, env);
}
