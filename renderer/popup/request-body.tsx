import { type ReactElement, type ReactNode, useMemo } from 'react';
import type { ViewLink } from '../../src/core/views';
import type { PendingRequest } from '../../src/features/requests/types';
import { hasHidden } from '../../src/lib/text/hidden-characters';
import { call, isDesktop } from '../bridge/call';
import { Button } from '../components/button';
import { CodeBlock } from '../components/code';
import { DiffView } from '../components/diff-view';
import { useShortPath } from '../components/path';
import { Callout } from '../components/status';
import { VisibleText } from '../components/visible-text';
import { useLanguage, useText } from '../shell/appearance';
import { navigate } from '../shell/navigation';
import { describeAlways } from './always-wording';
import { Arguments } from './arguments';
import { Plan } from './plan';
import { popupText } from './texts';

const openLink = (link: ViewLink): unknown => (isDesktop ? call('desktop.openWindow', link) : navigate(link));

function StopReasons({ request: { stopReasons, backedUp } }: { request: PendingRequest }): ReactNode {
  const language = useLanguage();
  const text = popupText[language];
  return stopReasons.map(({ title, matched, link }, index) => (
    <Callout
      key={title.en + matched}
      tone="warning"
      actions={link && <Button onClick={() => openLink(link)}>{text.reviewRule}</Button>}
    >
      <div className="font-medium">
        <VisibleText>{title[language]}</VisibleText>
      </div>
      {matched && (
        <div className="line-clamp-4 font-mono text-xs [overflow-wrap:anywhere]">
          <VisibleText>{matched}</VisibleText>
        </div>
      )}
      {index === stopReasons.length - 1 && <div className="text-xs">{text.backedUp[backedUp ?? 'none']}</div>}
    </Callout>
  ));
}

function Content({ request: { content, cwd, project } }: { request: PendingRequest }): ReactNode {
  const text = useText(popupText);
  const shortPath = useShortPath();
  switch (content.type) {
    case 'command':
      return (
        <>
          <CodeBlock language={content.shell}>{content.command}</CodeBlock>
          <div className="text-muted text-xs [overflow-wrap:anywhere]">
            {content.description && <VisibleText>{`${content.description} · `}</VisibleText>}
            {text.inFolder} <span className="font-mono">{shortPath(cwd)}</span>
          </div>
        </>
      );
    case 'change':
      return (
        <>
          <div className="font-mono text-xs [overflow-wrap:anywhere]">{shortPath(content.path, project)}</div>
          {(content.basis === 'excerpt' || content.basis === 'unseen') && <Callout>{text[content.basis]}</Callout>}
          <DiffView before={content.before} after={content.after} path={content.path} />
        </>
      );
    case 'plan':
      return <Plan plan={content.plan} />;
    default:
      return null;
  }
}

/** Everything a request holds, except questions, which are a form. */
export function RequestBody({ request }: { request: PendingRequest }): ReactElement {
  const text = useText(popupText);
  const { content, otherArguments } = request;
  const { listed } = describeAlways(request.suggestions, text, useShortPath());
  const hasArguments = Object.keys(otherArguments).length > 0;
  const command = content.type === 'command' ? content.command : '';
  const hasHiddenText = useMemo(() => hasHidden(command), [command]);
  return (
    <>
      <StopReasons request={request} />
      {hasHiddenText && <Callout tone="warning">{text.hiddenWarning}</Callout>}
      <Content request={request} />
      {hasArguments && (
        <div className="rounded-lg border bg-panel px-3 py-2">
          <Arguments values={otherArguments} />
        </div>
      )}
      {!hasArguments && content.type === 'arguments' && <div className="text-muted">{text.noArguments}</div>}
      {listed.length > 0 && (
        <>
          <div className="font-medium text-xs">{text.alwaysList}</div>
          <CodeBlock>{listed.join('\n')}</CodeBlock>
        </>
      )}
    </>
  );
}
