import { type ReactElement, useState } from 'react';
import type { FileChange } from '../../src/features/hooks/types';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Button } from '../components/button';
import { Card, Row, Section } from '../components/layout';
import { Path } from '../components/path';
import { attempt } from '../components/toast';
import { useText } from '../shell/appearance';
import { SaveDialog } from './save-dialog';
import { hooksText } from './texts';

/** For someone who disconnects: switched-off hooks live only in Hooktray. Renders nothing when there are none. */
export function SwitchedOffOffer(): ReactElement | null {
  const text = useText(hooksText);
  const paths = (useQuery('hooks.switchedOff').data ?? []).map(({ path }) => path);
  const [change, setChange] = useState<FileChange>();
  if (paths.length === 0) return null;
  return (
    <Section title={text.switchedOffTitle}>
      <Card>
        {[...new Set(paths)].map((path) => (
          <Row
            key={path}
            label={<Path path={path} className="block" />}
            hint={text.switchedOffHint(paths.filter((other) => other === path).length)}
          >
            <Button onClick={async () => setChange(await attempt(call('hooks.planSwitchingOn', { path })))}>
              {text.putBack}
            </Button>
          </Row>
        ))}
      </Card>
      {change && <SaveDialog changes={[change]} onClose={() => setChange(undefined)} />}
    </Section>
  );
}
