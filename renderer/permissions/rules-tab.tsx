import { Ellipsis, KeyRound, SearchX, Sparkles, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { FindingKind, RuleList } from '../../src/agents/claude/rules/types';
import type { ListedFile, ListedRule, RuleListing } from '../../src/features/permissions/types';
import { Button, IconButton } from '../components/button';
import { classes } from '../components/classes';
import { CodeBlock } from '../components/code';
import { SearchInput } from '../components/fields';
import { Facts, Panes, Scroller } from '../components/layout';
import { Menu } from '../components/menu';
import { useShortPath } from '../components/path';
import { Segmented } from '../components/segmented';
import { Badge, Callout, EmptyState, TONES, type Tone } from '../components/status';
import { Time } from '../components/time';
import { VirtualList } from '../components/virtual-list';
import { VisibleText } from '../components/visible-text';
import { useLanguage, useText } from '../shell/appearance';
import { navigate, useParam } from '../shell/navigation';
import { RemovalDialog, type RuleDraft, useFileLabel } from './rule-dialogs';
import { permissionsText } from './texts';

const LIST_TONES: Record<RuleList, Tone> = { allow: 'success', ask: 'warning', deny: 'danger' };
const FINDING_TONES: Record<FindingKind, Tone> = {
  secret: 'danger',
  invalid: 'danger',
  'too-wide': 'warning',
  'never-matches': 'warning',
  shadowed: 'neutral',
  covered: 'neutral',
};

const keyOf = ({ digest, index }: ListedRule): string => `${digest}.${index}`;

function RuleRow({ rule, source }: { rule: ListedRule; source: string }): ReactElement {
  const text = useText(permissionsText);
  const { list, finding, lastMatchedAt } = rule;
  return (
    <>
      <div className="flex items-center gap-2">
        <span className="flex-1 truncate font-mono text-xs">
          <VisibleText>{rule.text.slice(0, 200)}</VisibleText>
        </span>
        {finding && <Badge tone={FINDING_TONES[finding.kind]}>{text.findings[finding.kind]}</Badge>}
      </div>
      <div className="flex items-center gap-1.5 text-muted text-xs">
        <span className={classes('size-1.5 shrink-0 rounded-full bg-current', TONES[LIST_TONES[list]].text)} />
        <span className="flex-1 truncate">
          {text.lists[list]} · {source}
        </span>
        {lastMatchedAt !== null && <Time at={lastMatchedAt} />}
      </div>
    </>
  );
}

interface DetailProps {
  rule: ListedRule;
  source: string;
  onEdit(): void;
  onDelete(): void;
}

function RuleDetail({ rule, source, onEdit, onDelete }: DetailProps): ReactElement {
  const language = useLanguage();
  const text = permissionsText[language];
  const shortPath = useShortPath();
  const { list, finding, lastMatchedAt, file, line, scope } = rule;
  return (
    <>
      <div className="flex h-11 shrink-0 items-center gap-2 border-b pr-2 pl-4">
        <Badge tone={LIST_TONES[list]}>{text.lists[list]}</Badge>
        <div className="flex-1" />
        {scope !== 'managed' && (
          <>
            <Button onClick={onEdit}>{text.edit}</Button>
            <Menu items={[{ label: text.delete, icon: Trash2, danger: true, onSelect: onDelete }]}>
              <IconButton icon={Ellipsis} label={text.more} />
            </Menu>
          </>
        )}
      </div>
      <Scroller label={text.rule}>
        <CodeBlock>{rule.text}</CodeBlock>
        {finding && <Callout tone={FINDING_TONES[finding.kind]}>{finding.message[language]}</Callout>}
        <Facts
          facts={[
            [text.appliesTo, source],
            [
              text.file,
              <span key="file" className="font-mono text-xs [overflow-wrap:anywhere]">
                {shortPath(file)}
              </span>,
            ],
            [text.line, line],
            [text.lastMatched, lastMatchedAt === null ? text.neverMatched : <Time key="at" at={lastMatchedAt} />],
          ]}
        />
      </Scroller>
    </>
  );
}

export function RulesTab({
  listing,
  onDraft,
}: {
  listing: RuleListing;
  onDraft(draft: RuleDraft): void;
}): ReactElement {
  const text = useText(permissionsText);
  const [labelOf, shortPath] = [useFileLabel(), useShortPath()];
  const [search, setSearch] = useParam('search');
  const [filter, setFilter] = useParam('show');
  const [chosen, setChosen] = useParam('rule');
  const [removal, setRemoval] = useState<{ rules: ListedRule[]; isCleanUp?: boolean }>();
  const { files, rules } = listing;
  const sourceOf = (rule: ListedRule): string => labelOf(files.find(({ path }) => path === rule.file) as ListedFile);
  const shown = rules.filter(
    (rule) => (filter !== 'problems' || rule.finding) && rule.text.toLowerCase().includes(search.toLowerCase()),
  );
  const selected = shown.find((rule) => keyOf(rule) === chosen) ?? shown[0];
  const removable = rules.filter(({ finding }) => finding?.isRemovable);
  const problems = rules.filter(({ finding }) => finding).length;

  const list = (
    <VirtualList
      label={text.tabs.rules}
      items={shown}
      keyOf={keyOf}
      rowHeight={48}
      selectedKey={selected && keyOf(selected)}
      onSelect={(rule) => setChosen(keyOf(rule))}
    >
      {(rule) => <RuleRow rule={rule} source={sourceOf(rule)} />}
    </VirtualList>
  );
  return (
    <>
      {files
        .filter(({ isSkipped }) => isSkipped)
        .map(({ path, project = '' }) => (
          <Callout
            key={path}
            tone="danger"
            className="mx-4 mt-2"
            actions={
              <Button onClick={() => navigate({ view: 'hooks', params: { tab: 'doctor', project } })}>
                {text.openDoctor}
              </Button>
            }
          >
            {text.skipped(shortPath(path))}
          </Callout>
        ))}
      {rules.length > 0 && (
        <div className="flex shrink-0 items-center gap-2 border-b px-4 py-2">
          <SearchInput label={text.search} className="w-64" value={search} onChange={setSearch} />
          <Segmented
            label={text.show}
            value={filter === 'problems' ? filter : 'all'}
            onChange={(next) => setFilter(next === 'all' ? '' : next)}
            options={[
              { value: 'all', label: `${text.filters.all} ${rules.length}` },
              { value: 'problems', label: `${text.filters.problems} ${problems}` },
            ]}
          />
          <div className="flex-1" />
          {removable.length > 0 && (
            <Button icon={Sparkles} onClick={() => setRemoval({ rules: removable, isCleanUp: true })}>
              {text.cleanUp(removable.length)}
            </Button>
          )}
        </div>
      )}
      {selected ? (
        <Panes wideList list={list}>
          <RuleDetail
            rule={selected}
            source={sourceOf(selected)}
            onEdit={() => onDraft({ text: selected.text, file: selected.file, original: selected })}
            onDelete={() => setRemoval({ rules: [selected] })}
          />
        </Panes>
      ) : rules.length > 0 ? (
        <EmptyState icon={SearchX} title={text.noMatch} />
      ) : (
        <EmptyState icon={KeyRound} title={text.noRules}>
          {text.noRulesHint}
        </EmptyState>
      )}
      {removal && <RemovalDialog {...removal} onClose={() => setRemoval(undefined)} />}
    </>
  );
}
