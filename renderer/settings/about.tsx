import type { ReactNode } from 'react';
import { call, isDesktop } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { CodeBlock } from '../components/code';
import { copyText } from '../components/copy-button';
import { Card, Row, Section } from '../components/layout';
import { Path } from '../components/path';
import { useText } from '../shell/appearance';
import { settingsText } from './texts';

export function About(): ReactNode {
  const text = useText(settingsText);
  const info = useQuery('app.info').data;
  const diagnostics = useQuery('app.diagnostics').data ?? '';
  if (!info) return null;
  return (
    <>
      <Card>
        <Row label={text.version}>{info.version}</Row>
        <Row label={text.dataFolder} hint={text.privacy}>
          <Path path={info.data} className="max-w-[40%]" />
          {isDesktop && (
            <Button onClick={() => call('desktop.revealPath', { path: info.data })}>{text.showFolder}</Button>
          )}
        </Row>
      </Card>
      <Section
        title={text.diagnostics}
        actions={<Button onClick={() => copyText(diagnostics)}>{text.copyDiagnostics}</Button>}
      >
        <p className="text-muted text-xs">{text.diagnosticsHint}</p>
        <CodeBlock>{diagnostics}</CodeBlock>
      </Section>
    </>
  );
}
