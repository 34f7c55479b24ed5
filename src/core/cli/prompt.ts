import { createInterface } from 'node:readline/promises';

export async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  return terminal.question(question).finally(() => terminal.close());
}

export const confirm = async (question: string): Promise<boolean> => /^y/i.test(await ask(`${question} [y/N] `));
