import * as z from 'zod/mini';

const destination = z.enum(['session', 'cliArg', 'localSettings', 'projectSettings', 'userSettings']);

export const suggestionSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('addRules'),
    behavior: z.literal('allow'),
    rules: z.array(z.object({ toolName: z.string(), ruleContent: z.optional(z.string()) })).check(z.minLength(1)),
    destination,
  }),
  z.object({ type: z.literal('addDirectories'), directories: z.array(z.string()).check(z.minLength(1)), destination }),
  z.object({ type: z.literal('setMode'), mode: z.string(), destination }),
]);

export type Suggestion = z.output<typeof suggestionSchema>;
export type Destination = z.output<typeof destination>;

/** What "always" would do. Empty if any part is of an unknown kind: what cannot be put in words is not offered. */
export function readSuggestions(suggestions: unknown): Suggestion[] {
  return z.array(suggestionSchema).safeParse(suggestions).data ?? [];
}

const questionSchema = z.object({
  question: z.string(),
  header: z.optional(z.string()),
  multiSelect: z.optional(z.boolean()),
  options: z.array(
    z.object({ label: z.string(), description: z.optional(z.string()), preview: z.optional(z.string()) }),
  ),
});

export type Question = z.output<typeof questionSchema>;

export function readQuestions(questions: unknown): Question[] | undefined {
  return z.array(questionSchema).check(z.minLength(1)).safeParse(questions).data;
}
