import type { Engine } from '../engine/engine';
import { reportFault } from '../engine/faults';
import { engineCalls } from './contract';
import { appHandlers } from './handlers/app';
import { backupsHandlers } from './handlers/backups';
import { connectionHandlers } from './handlers/connection';
import { guardHandlers } from './handlers/guard';
import { hooksHandlers } from './handlers/hooks';
import { inboxHandlers } from './handlers/inbox';
import { logHandlers } from './handlers/log';
import { projectsHandlers } from './handlers/projects';
import { requestsHandlers } from './handlers/requests';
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
