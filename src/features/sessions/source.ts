import type { AgentSessions, SessionSource } from '../../core/agent-sessions';
import type { Delivery } from '../../core/delivery';
import { registry } from '../../core/feature';

export const sourceOf = ({ agent, client: { configFolder, transcript, isHeadless } }: Delivery): SessionSource => ({
  agent: agent.name,
  configFolder,
  transcript,
  isHeadless,
});

/** A session from before sources were recorded is of the first agent, the only one there was. */
export const readSource = (json: string | null): SessionSource =>
  json === null ? { agent: registry.agents[0]?.name ?? '', configFolder: '', isHeadless: false } : JSON.parse(json);

export const supportOf = ({ agent }: Pick<SessionSource, 'agent'>): AgentSessions | undefined =>
  registry.agents.find(({ name }) => name === agent)?.sessions;
