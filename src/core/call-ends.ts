/** A tool call that has started and has not been reported as over. */
export interface UnfinishedCall {
  /** Empty for the main conversation. */
  subagentId: string;
  /** It has returned, and goes on in the background: as this task, if the agent knows of it. */
  isBackground?: boolean;
  taskId?: string | null;
}

/** The end of one conversation's turn, or of the whole session. */
export interface TurnEnd {
  /** Empty for the main conversation, and undefined for the whole session. */
  subagentId?: string;
  /** The subagents and commands that go on in the background, where the agent lists them. */
  taskIds?: string[];
}

/** A call that is refused, interrupted or left in the background ends with no event of its own. This says when. */
export function isEndedBy(call: UnfinishedCall, { subagentId, taskIds }: TurnEnd): boolean {
  if (subagentId === undefined || taskIds?.length === 0) return true;
  return call.isBackground ? taskIds?.includes(call.taskId ?? '') === false : call.subagentId === subagentId;
}
