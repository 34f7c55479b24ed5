import type { Suggestion } from '../../src/claude/permission';
import type { PopupText } from '../locales/popup';

type ShortPath = (path: string) => string;

function actionOf(suggestion: Suggestion, text: PopupText, shortPath: ShortPath): string {
  if (suggestion.type === 'setMode') return text.setMode(suggestion.mode);
  if (suggestion.type === 'addDirectories')
    return text.allowFolders(suggestion.directories.map((folder) => shortPath(folder)).join(', '));
  const rules = suggestion.rules.map(({ toolName, ruleContent }) =>
    ruleContent ? `${toolName}(${ruleContent})` : text.everyUse(toolName),
  );
  return text.allowRule(rules.join(', '));
}

/** Says what "always" would do and for how long, from the client's own suggestions. */
export function describeAlways(suggestions: Suggestion[], text: PopupText, shortPath: ShortPath): string {
  return suggestions
    .map((suggestion) => text.scoped(actionOf(suggestion, text, shortPath), text.scopes[suggestion.destination]))
    .join(text.separator);
}
