import { ScrollText, ShieldCheck } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { exactly, reachedPath } from '../../src/features/guard/explain';
import { type Exception, titleOf } from '../../src/features/guard/settings';
import type { Hit } from '../../src/features/guard/types';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Button, IconButton } from '../components/button';
import { classes } from '../components/classes';
import { Highlighted } from '../components/code';
import { ConfirmDialog } from '../components/dialog';
import { Card, Scroller, Section } from '../components/layout';
import { Path } from '../components/path';
import { Badge, EmptyState, ErrorNote } from '../components/status';
import { Time } from '../components/time';
import { attempt, toast } from '../components/toast';
import { useLanguage, useText } from '../shell/appearance';
import { navigate, usePlace } from '../shell/navigation';
import { useProjectName } from '../shell/project-names';
import { LEVEL_TONES } from './level';
import { showRule } from './rule-list';
import { guardText } from './texts';

const PAGE = 50;

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

function Stop({ hit, exceptions, namesRule }: { hit: Hit; exceptions: Exception[]; namesRule: boolean }): ReactElement {
  const projectName = useProjectName();
  const text = useText(guardText);
  const language = useLanguage();
  const isLinked = usePlace().params.call === hit.call;
  const isExcepted = exceptions.some((other) => other.call === hit.fingerprint && other.project === hit.repository);
  const except = async (): Promise<void> => {
    const added = await attempt(call('guard.exceptHit', { id: hit.id }));
    if (added)
      toast(text.exceptionAdded, {
        action: { label: text.undo, run: () => attempt(call('guard.removeException', added)) },
      });
  };
  const path = reachedPath(hit);
  return (
    <article
      ref={isLinked ? reveal : undefined}
      aria-current={isLinked}
      className={classes(
        'flex flex-col gap-1 px-3 py-2 first:rounded-t-lg last:rounded-b-lg',
        isLinked && 'bg-accent-soft',
      )}
    >
      <div className="flex items-center gap-2">
        <Badge tone={LEVEL_TONES[hit.decision]}>{text.outcomes[hit.decision]}</Badge>
        <span className="min-w-0 flex-1 truncate text-muted text-xs">
          {projectName(hit.project)} · <Time at={hit.at} />
        </span>
        {isExcepted ? (
          <Badge tone="success">{text.excepted}</Badge>
        ) : (
          hit.rule !== 'unreadable' &&
          exactly(hit) && (
            <Button title={text.exceptHitHint} onClick={except}>
              {text.exceptHit}
            </Button>
          )
        )}
        <IconButton
          icon={ScrollText}
          label={text.showInLog}
          onClick={() => navigate({ view: 'log', params: { session: hit.sessionId, call: hit.call } })}
        />
      </div>
      <code className="font-mono text-xs [overflow-wrap:anywhere]">
        <Highlighted language="bash">{hit.matched}</Highlighted>
      </code>
      {path && (
        <div className="flex items-baseline gap-1 text-muted text-xs">
          → <Path path={path} root={hit.project} />
        </div>
      )}
      {namesRule && (
        <button
          type="button"
          className="self-start text-left text-muted text-xs hover:underline"
          onClick={() => showRule(hit.rule)}
        >
          {titleOf(hit.rule)[language]}
        </button>
      )}
    </article>
  );
}

interface StopsProps {
  /** A repository's folder. */
  project: string | undefined;
  exceptions: Exception[];
}

export function Stops({
  rule,
  project,
  exceptions,
  whenEmpty,
}: StopsProps & { rule?: string; whenEmpty?: ReactNode }): ReactNode {
  const text = useText(guardText);
  const [limit, setLimit] = useState(PAGE);
  const { data: hits, error } = useQuery('guard.hits', { rule, project, limit: limit + 1 });
  if (!hits) return <ErrorNote error={error} />;
  if (hits.length === 0) return whenEmpty;
  return (
    <>
      <Card>
        {hits.slice(0, limit).map((hit) => (
          <Stop key={hit.id} hit={hit} exceptions={exceptions} namesRule={rule === undefined} />
        ))}
      </Card>
      {hits.length > limit && <Button onClick={() => setLimit(limit * 2)}>{text.showMore}</Button>}
    </>
  );
}

export function AllStops(props: StopsProps): ReactNode {
  const text = useText(guardText);
  const [isClearing, setClearing] = useState(false);
  const newest = useQuery('guard.hits', { project: props.project, limit: 1 }).data;
  if (newest?.length === 0) {
    return (
      <EmptyState icon={ShieldCheck} title={text.noStops}>
        {text.noStopsHint}
      </EmptyState>
    );
  }
  return (
    <Scroller label={text.activity}>
      <Section
        title={text.recentStops}
        actions={
          <Button variant="ghost" onClick={() => setClearing(true)}>
            {text.clear}
          </Button>
        }
      >
        <Stops {...props} />
      </Section>
      {isClearing && (
        <ConfirmDialog
          title={text.clearTitle}
          confirmLabel={text.clear}
          onConfirm={() => attempt(call('guard.clearHits'))}
          onClose={() => setClearing(false)}
        >
          {text.clearWarning}
        </ConfirmDialog>
      )}
    </Scroller>
  );
}
