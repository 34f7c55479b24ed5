// What Claude Code's own rules do with a call, and why. It only explains: no decision of Hooktray rests on it.
import { type JsonObject, stringAt } from '../../../lib/text/json-value';
import { judgeCommand } from './judge-command';
import { Ledger } from './ledger';
import { matchesHost, matchesTool, meets } from './matching';
import { below, resolvePath, ruleForm, toPosix } from './paths';
import type { Judgement, Need, Place, PlacedRule, RuleSet } from './types';

export interface JudgedCall {
  name: string;
  input: JsonObject;
}

const isAllowedByName = (ledger: Ledger, name: string): boolean =>
  ledger.find('allow', ({ rule }) => matchesTool(rule, name)) !== undefined;

function judgeFile(ledger: Ledger, name: string, written: string, writes: boolean): void {
  const { place, rules } = ledger;
  const path = resolvePath(written, place.cwd, place.home);
  const [tool, subject] = [writes ? 'Edit' : 'Read', ledger.shown(path)];
  ledger.restrict(ledger.onPath(path, tool), { subject });
  const unreadable = writes && name !== 'NotebookEdit' ? ledger.find('deny', ledger.onPath(path, 'Read')) : undefined;
  if (unreadable) ledger.denials.push({ kind: 'deny-rule', subject, rule: unreadable });
  if (writes) ledger.suspect(ledger.onPath(path, 'Read', 'NotebookEdit'));
  ledger.suspect(({ rule }) => matchesTool(rule, tool) || matchesTool(rule, 'Read'));
  // A negated pattern takes back some of what the others say.
  if ([...rules.deny, ...rules.ask].some(({ rule }) => rule.content?.startsWith('!'))) {
    ledger.doubtDenials(0);
    ledger.doubtAsks(0);
  }
  ledger.inspect(path, writes);
  const isInside = ledger.isInWorkingFolders(path);
  const isAllowed = ledger.find('allow', ledger.onPath(path, tool, 'Edit')) || isAllowedByName(ledger, name);
  if (isAllowed || (isInside && (!writes || rules.mode === 'acceptEdits'))) return;
  // The client uses its own folders freely.
  const isOwn = below(place.configFolder, path) !== undefined || /\/claude(?:-\d+)?\//.test(path);
  const need = { tool, text: ruleForm(path, place) };
  (isOwn ? ledger.doubts : ledger.asks).push({ kind: isInside ? 'no-rule' : 'outside', subject, need });
}

function hostOf(url: string): string | undefined {
  try {
    return new URL(url).hostname || undefined;
  } catch {
    return undefined;
  }
}

/** `isCertain`: without a rule the client is known to ask. */
function judgeNeed(ledger: Ledger, need: Need, isCertain: boolean): void {
  if (ledger.find('allow', (rule) => meets(rule, need, ledger.place))) return;
  (isCertain ? ledger.asks : ledger.doubts).push({ kind: 'no-rule', subject: need.text || need.tool, need });
}

function judgeFetch(ledger: Ledger, url: string): void {
  const host = hostOf(url);
  if (host === undefined) ledger.mayAsk = ledger.mayDeny = true;
  else {
    ledger.restrict(({ rule }) => matchesHost(rule, host), { subject: host });
    // The client has its own list of documentation sites. A name that is reserved for tests cannot be on it.
    judgeNeed(ledger, { tool: 'WebFetch', text: host }, /\.(?:test|example|invalid|internal|local)$/.test(host));
  }
}

const FILE_TOOLS = new Map([
  ['Read', { key: 'file_path', writes: false }],
  ['Edit', { key: 'file_path', writes: true }],
  ['Write', { key: 'file_path', writes: true }],
  ['NotebookEdit', { key: 'notebook_path', writes: true }],
]);

/** For tools whose rules are not followed here: the argument that a rule would name. */
const NAMED_BY = new Map([
  ['PowerShell', 'command'],
  ['Skill', 'skill'],
]);

export function judge({ name, input }: JudgedCall, rules: RuleSet, given: Place): Judgement {
  const ledger = new Ledger(rules, { ...given, cwd: toPosix(given.cwd) });
  ledger.restrict(({ rule }) => matchesTool(rule, name), { subject: name });
  const file = FILE_TOOLS.get(name);
  const path = file && stringAt(input, file.key);
  if (name === 'Bash') judgeCommand(ledger, stringAt(input, 'command') ?? '');
  else if (file && path) judgeFile(ledger, name, path, file.writes);
  else if (name === 'WebFetch') judgeFetch(ledger, stringAt(input, 'url') ?? '');
  else if (name === 'AskUserQuestion' || name === 'ExitPlanMode') ledger.asks.push({ kind: 'question' });
  else if (name.startsWith('mcp__') || name === 'WebSearch') judgeNeed(ledger, { tool: name, text: '' }, true);
  else {
    const key = NAMED_BY.get(name);
    ledger.mayAsk = true;
    ledger.suspect(({ rule }: PlacedRule) => rule.tool === name);
    if (key) judgeNeed(ledger, { tool: name, text: stringAt(input, key) ?? '' }, false);
  }
  return ledger.weigh(file?.writes ? 'accepts-edits' : 'read-only');
}
