import { type Localized, verbatim } from './localized';

/** A failure the person can act on: it says what happened and what to do. Any other error is a fault of Hooktray. */
export class Problem extends Error {
  readonly text: Localized;

  constructor(en: string, zh: string) {
    super(en);
    this.text = { en, zh };
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function textOf(error: unknown): Localized {
  return error instanceof Problem ? error.text : verbatim(messageOf(error));
}

export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | null)?.code;
}
