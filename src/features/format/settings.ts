import * as z from 'zod/mini';
import type { SectionValues } from '../../store/config-section';
import { projectSection } from '../../store/project-section';

export const TOOL_NAMES = {
  prettier: 'Prettier',
  biome: 'Biome',
  ruff: 'Ruff',
  black: 'Black',
  gofmt: 'gofmt',
  rustfmt: 'rustfmt',
  'clang-format': 'clang-format',
  shfmt: 'shfmt',
  eslint: 'eslint --fix',
  'ruff-check': 'ruff check --fix',
} as const;
export type ToolId = keyof typeof TOOL_NAMES;

export const LINTERS: readonly ToolId[] = ['eslint', 'ruff-check'];
const FILE_PLACEHOLDER = '{file}';

const filled = z.string().check(z.regex(/\S/));

const ownCommandSchema = z
  .object({
    /** Relative to the project. Without a slash it matches in every folder. */
    glob: filled,
    command: filled,
    /** The command reads the text and prints the result. Otherwise it rewrites `{file}`. */
    filter: z.optional(z.boolean()),
  })
  .check(z.refine(({ command, filter }) => filter === true || command.includes(FILE_PLACEHOLDER)));
export type OwnCommand = z.output<typeof ownCommandSchema>;

export const formatShape = {
  enabled: z.boolean(),
  timing: z.enum(['edit', 'turn']),
  lintFixes: z.boolean(),
  /** Detected tools that must not run. */
  off: z.array(z.enum(Object.keys(TOOL_NAMES) as ToolId[])),
  commands: z.array(ownCommandSchema),
  timeoutSeconds: z.number().check(z.gte(1), z.lte(40)),
};
export type FormatSettings = SectionValues<typeof formatShape>;

export const formatSection = projectSection('format', formatShape, {
  enabled: false,
  timing: 'edit',
  lintFixes: false,
  off: [],
  commands: [],
  timeoutSeconds: 10,
});
