export const MAX_COMMAND_LENGTH = 4 * 2 ** 20;
export const MAX_NESTING = 64;
/** In characters of expanded text. Loops, functions and variables can multiply a short command. */
export const MAX_WORK = 16 * MAX_COMMAND_LENGTH;

/** The limits of a brief reading, which takes a few milliseconds at most. */
export const BRIEF_LENGTH = 2 ** 15;
export const BRIEF_WORK = 2 ** 17;

/** Thrown when a command is too large or too deeply nested to be read to its end. */
export class PastLimit extends Error {
  constructor(readonly kind: 'size' | 'nesting' | 'work') {
    super(kind);
  }
}

/** Thrown to a caller that asked for a brief reading, when the command needs a long one. */
export class NotBrief extends Error {}
