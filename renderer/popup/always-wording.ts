import type { Suggestion } from '../../src/claude/permission';
import type { PopupText } from '../locales/popup';

function actionOf(suggestion: Suggestion, text: PopupText): string {
  if (suggestion.type === 'setMode') return text.setMode(suggestion.mode);
  if (suggestion.type === 'addDirectories') return text.allowFolders(suggestion.directories.join(', '));
  const rules = suggestion.rules.map(({ toolName, ruleContent }) =>
    ruleContent ? `${toolName}(${ruleContent})` : text.everyUse(toolName),
  );
  return text.allowRule(rules.join(', '));
}

/** Says what "always" would do and for how long, from the client's own suggestions. */
export function describeAlways(suggestions: Suggestion[], text: PopupText): string {
  return suggestions
    .map((suggestion) => text.scoped(actionOf(suggestion, text), text.scopes[suggestion.destination]))
    .join(text.separator);
}
