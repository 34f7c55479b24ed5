import { inboxHandlers } from '../../features/alerts/handlers';
import { backupsHandlers } from '../../features/backups/handlers';
import { connectionHandlers } from '../../features/connection/handlers';
import { guardHandlers } from '../../features/guard/handlers';
import { hooksHandlers } from '../../features/hooks/handlers';
import { logHandlers } from '../../features/log/handlers';
import { projectsHandlers } from '../../features/projects/handlers';
import { requestsHandlers } from '../../features/requests/handlers';
import { appHandlers } from '../../features/settings/handlers';
import type { Engine } from '../engine';
import { reportFault } from '../faults';
import { engineCalls } from './contract';
import { invoker } from './invoke';

export const callEngine = invoker<typeof engineCalls, Engine>(
  engineCalls,
  {
    ...appHandlers,
    ...connectionHandlers,
    ...inboxHandlers,
    ...requestsHandlers,
    ...hooksHandlers,
    ...backupsHandlers,
    ...logHandlers,
    ...guardHandlers,
    ...projectsHandlers,
  },
  reportFault,
);
