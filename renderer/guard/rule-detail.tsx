import { Pencil, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { RuleStatus } from '../../src/features/guard/calls';
import { BUILT_IN_RULES, isBuiltIn } from '../../src/features/guard/catalog';
import { type Exception, titleOf } from '../../src/features/guard/settings';
import type { Level } from '../../src/features/guard/types';
import { call } from '../bridge/call';
import { Button, IconButton } from '../components/button';
import { CodeBlock } from '../components/code';
import { ConfirmDialog } from '../components/dialog';
import { Card, Row, Scroller, Section } from '../components/layout';
import { attempt } from '../components/toast';
import { VisibleText } from '../components/visible-text';
import { useText } from '../shell/appearance';
import { Exceptions } from './exceptions';
import { LevelChoice } from './level';
import { RuleDialog } from './rule-dialog';
import { useScopeName } from './scope';
import { Stops } from './stops';
import { guardText } from './texts';

interface RuleDetailProps {
  rule: RuleStatus;
  /** A repository's folder. */
  project: string | undefined;
  exceptions: Exception[];
}

export function RuleDetail({
  rule: { id, level, overrides, own },
  project,
  exceptions,
}: RuleDetailProps): ReactElement {
  const text = useText(guardText);
  const title = useText(titleOf(id));
  const scopeName = useScopeName();
  const [dialog, setDialog] = useState<'edit' | 'remove'>();
  const scope = own?.project ?? project;
  const setLevel = (next: Level | null): unknown =>
    attempt(call('guard.setLevel', { id, project: scope, level: next }));
  const builtIn = isBuiltIn(id) ? BUILT_IN_RULES[id] : undefined;
  const advice = builtIn?.advice ?? own?.advice;
  return (
    <Scroller label={title}>
      <div className="flex items-start gap-1">
        <h2 className="min-w-0 flex-1 font-semibold text-[15px] leading-7 [overflow-wrap:anywhere]">
          <VisibleText>{title}</VisibleText>
        </h2>
        {own && <IconButton icon={Pencil} label={text.editRule} onClick={() => setDialog('edit')} />}
        {own && <IconButton icon={Trash2} label={text.removeRule} onClick={() => setDialog('remove')} />}
      </div>
      <Card>
        <Row label={scopeName(scope)} hint={text.levelHints[level]}>
          <LevelChoice value={level} onChange={setLevel} />
        </Row>
        {overrides && (
          <Row label={text.overridden} hint={text.overrides(text.levels[overrides])}>
            <Button onClick={() => setLevel(null)}>{text.useGlobal}</Button>
          </Row>
        )}
        {own?.kind === 'path' && <Row label={text.stops} hint={own.reads ? text.changesAndReads : text.changesOnly} />}
        {advice && <Row label={text.advice} hint={advice} />}
      </Card>
      <Exceptions rule={id} project={scope} exceptions={exceptions} />
      <Section title={text.recentStops}>
        <Stops
          rule={id}
          project={project}
          exceptions={exceptions}
          whenEmpty={<p className="text-muted">{text.noRuleStops}</p>}
        />
      </Section>
      {builtIn && (
        <Section title={text.examples}>
          <CodeBlock language="bash">{builtIn.examples.join('\n')}</CodeBlock>
        </Section>
      )}
      {own && dialog === 'edit' && <RuleDialog initial={own} onClose={() => setDialog(undefined)} />}
      {own && dialog === 'remove' && (
        <ConfirmDialog
          title={text.removeRule}
          confirmLabel={text.removeRule}
          onConfirm={() => attempt(call('guard.removeRule', { id, project: own.project }))}
          onClose={() => setDialog(undefined)}
        >
          <p className="font-mono text-xs [overflow-wrap:anywhere]">{own.pattern}</p>
          {text.removeWarning}
        </ConfirmDialog>
      )}
    </Scroller>
  );
}
