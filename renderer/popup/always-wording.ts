import type { Suggestion } from '../../src/core/permission';
import type { PopupText } from './texts';

type ShortPath = (path: string) => string;

/** A longer list would push the rest of the sentence, with how long it holds, out of the button. */
const MAX_LIST_LENGTH = 120;

function itemsOf(suggestion: Suggestion, text: PopupText, shortPath: ShortPath): string[] {
  if (suggestion.type === 'setMode') return [];
  if (suggestion.type === 'addDirectories') return suggestion.directories.map((folder) => shortPath(folder));
  return suggestion.rules.map(({ toolName, ruleContent }) =>
    ruleContent ? `${toolName}(${ruleContent})` : text.everyUse(toolName),
  );
}

/**
 * Says what "always" would do and for how long, from the client's own suggestions. `listed` holds the rules and folders
 * that are too long for the sentence, and must be shown with the request.
 */
export function describeAlways(
  suggestions: Suggestion[],
  text: PopupText,
  shortPath: ShortPath,
): { sentence: string; listed: string[] } {
  const listed: string[] = [];
  const actionOf = (suggestion: Suggestion): string => {
    if (suggestion.type === 'setMode') return text.setMode(suggestion.mode);
    const items = itemsOf(suggestion, text, shortPath);
    const isLong = items.join(', ').length > MAX_LIST_LENGTH;
    if (isLong) listed.push(...items);
    const what = isLong ? text.listedAbove : items.join(', ');
    return suggestion.type === 'addRules' ? text.allowRule(what) : text.allowFolders(what);
  };
  const parts = suggestions.map((suggestion) => text.scoped(actionOf(suggestion), text.scopes[suggestion.destination]));
  return { sentence: parts.join(text.separator), listed };
}
