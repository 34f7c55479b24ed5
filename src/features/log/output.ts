import { MASKING_MARGIN, maskOutput, maskRepeated, maskYamlBlocks, withoutColours } from '../../lib/text/secrets';

export const MAX_OUTPUT_LENGTH = 4_000;
const WINDOW = MAX_OUTPUT_LENGTH + MASKING_MARGIN;
/** A YAML block is a secret only by the name above it, which may stand long before the window. */
const LOOK_BACK = 256 * 1024;

/**
 * The masked end of a command's output, without colour codes, which can sit in the middle of a secret.
 * `given` are the secrets among a tool's arguments, which its answer may repeat.
 */
export function outputEnd(whole: string, command: string, given: readonly string[] = []): string {
  const text = whole.length > WINDOW ? maskYamlBlocks(whole.slice(-LOOK_BACK)) : whole;
  const isCut = text.length > WINDOW || whole.length > LOOK_BACK;
  const plain = maskRepeated(withoutColours(text.slice(-WINDOW)), given);
  const masked = maskOutput(plain, command.slice(0, WINDOW)).trimEnd();
  if (!isCut && masked.length <= MAX_OUTPUT_LENGTH) return masked;
  // Masking shortens text, which could bring the window's start, perhaps half a secret, into view.
  const end = (isCut ? masked.replace(/^\S{0,4000}/, '') : masked).slice(-MAX_OUTPUT_LENGTH);
  return `…${end.replace(/^[^\n]{0,200}(?=\n)|^[\uDC00-\uDFFF]/, '')}`;
}
