import type { ReactElement } from 'react';
import { isLogged } from '../../src/features/log/settings';
import type { Project } from '../../src/store/project';
import { call } from '../bridge/call';
import { useQuery } from '../bridge/use-query';
import { Switch } from '../components/fields';
import { Row } from '../components/layout';
import { attempt } from '../components/toast';
import { useText } from '../shell/appearance';
import { logText } from './texts';

export function RecordingSwitch({ project, label }: { project: Project; label: string }): ReactElement {
  const status = useQuery('log.status').data;
  const others = status?.excludedProjects.filter((repository) => repository !== project.repository) ?? [];
  return (
    <Switch
      label={label}
      checked={status !== undefined && isLogged(status, project)}
      disabled={!status?.enabled}
      onChange={(isOn) =>
        attempt(call('log.configure', { excludedProjects: isOn ? others : [...others, project.repository] }))
      }
    />
  );
}

export function ProjectLogSwitch({ project }: { project: Project }): ReactElement {
  const text = useText(logText);
  const isOff = useQuery('log.status').data?.enabled === false;
  return (
    <Row label={text.projectSwitch} hint={isOff ? text.switchedOff : text.projectSwitchHint}>
      <RecordingSwitch project={project} label={text.projectSwitch} />
    </Row>
  );
}
