import { type ReactElement, useState } from 'react';
import type { RuleList } from '../../src/agents/claude/rules/types';
import type { ListedFile, ListedRule } from '../../src/features/permissions/types';
import { projectName } from '../../src/store/project';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { Dialog } from '../components/dialog';
import { Field, Select, TextInput } from '../components/fields';
import { Segmented } from '../components/segmented';
import { useSettled } from '../guard/use-settled';
import { useText } from '../shell/appearance';
import { Changes, usePreview } from './changes';
import { CoverageNote } from './coverage-note';
import { permissionsText } from './texts';

const LISTS: RuleList[] = ['allow', 'ask', 'deny'];

const placeOf = ({ file, list, index, digest }: ListedRule) => ({ file, list, index, digest });

export function useFileLabel(): (file: ListedFile) => string {
  const { scopes } = useText(permissionsText);
  return ({ scope, project }) => (project ? `${projectName(project)} · ${scopes[scope]}` : scopes[scope]);
}

export interface RuleDraft {
  text: string;
  file: string;
  /** The rule that it replaces. */
  original?: ListedRule;
}

interface RuleDialogProps {
  draft: RuleDraft;
  files: ListedFile[];
  onClose(): void;
}

/** Adds, edits or moves one rule. */
export function RuleDialog({ draft: { original, ...start }, files, onClose }: RuleDialogProps): ReactElement {
  const text = useText(permissionsText);
  const labelOf = useFileLabel();
  const [typed, setTyped] = useState(start.text);
  const [file, setFile] = useState(start.file);
  const [list, setList] = useState(original?.list ?? 'allow');
  const rule = useSettled(typed.trim());
  const to = { file, list, text: rule === original?.text ? undefined : rule };
  const preview = usePreview(rule ? [{ from: original && placeOf(original), to }] : []);
  const { project } = files.find(({ path }) => path === file) ?? {};
  const isJudged = rule !== '' && list === 'allow' && !preview.error;
  const coverage = useQuery('permissions.coverage', isJudged ? { project, rules: [rule] } : null).data;
  const save = rule === typed.trim() ? preview.save : undefined;
  return (
    <Dialog
      title={original ? text.editRule : text.newRule}
      onClose={onClose}
      onSubmit={async () => (await save?.()) && onClose()}
      actions={
        <Button type="submit" variant="primary" disabled={!save}>
          {text.save}
        </Button>
      }
    >
      <Field label={text.rule} hint={text.ruleHint}>
        <TextInput className="font-mono text-xs" value={typed} onChange={setTyped} />
      </Field>
      <div className="flex gap-2">
        <Segmented
          label={text.effect}
          value={list}
          onChange={setList}
          options={LISTS.map((value) => ({ value, label: text.lists[value] }))}
        />
        <Select
          aria-label={text.file}
          className="flex-1"
          value={file}
          onChange={setFile}
          options={files
            .filter(({ scope }) => scope !== 'managed')
            .map((it) => ({ value: it.path, label: labelOf(it) }))}
        />
      </div>
      {isJudged && <CoverageNote coverage={coverage} />}
      <Changes preview={preview} />
    </Dialog>
  );
}

interface RemovalProps {
  rules: ListedRule[];
  isCleanUp?: boolean;
  onClose(): void;
}

export function RemovalDialog({ rules, isCleanUp, onClose }: RemovalProps): ReactElement {
  const text = useText(permissionsText);
  const preview = usePreview(rules.map((rule) => ({ from: placeOf(rule) })));
  return (
    <Dialog
      wide={isCleanUp}
      title={isCleanUp ? text.cleanUpTitle : text.deleteRule}
      onClose={onClose}
      onSubmit={async () => (await preview.save?.()) && onClose()}
      actions={
        <Button type="submit" variant={isCleanUp ? 'primary' : 'danger'} disabled={!preview.save}>
          {text.removeRules(rules.length)}
        </Button>
      }
    >
      {isCleanUp && <p className="text-muted">{text.cleanUpHint}</p>}
      <Changes preview={preview} />
    </Dialog>
  );
}
