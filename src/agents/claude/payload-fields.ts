import type { EventName } from './events';

const words = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** Any event may have these, though few have them all. */
export const COMMON_FIELDS: readonly string[] = words(
  'session_id transcript_path cwd hook_event_name prompt_id permission_mode effort model context_window agent_id agent_type',
);

const CALL = 'tool_name tool_input tool_use_id mcp_server';
const STOP = 'stop_hook_active last_assistant_message background_tasks session_crons';
const TASK = 'task_id task_subject task_description teammate_name team_name';
const ELICITATION = 'mcp_server_name mode elicitation_id';
const CACHE = 'context_tokens estimated_cache_write_usd';
const SWITCH = `from_model to_model requested_model source prompt_cache_warm cache_ttl pricing ${CACHE}`;

const OWN_FIELDS: Record<EventName, string> = {
  Setup: 'trigger',
  SessionStart: `source session_title seconds_since_last_response prompt_cache_likely_expired ${CACHE}`,
  InstructionsLoaded: 'file_path memory_type load_reason globs trigger_file_path parent_file_path',
  UserPromptSubmit: 'prompt session_title source',
  UserPromptExpansion: 'expansion_type command_name command_args command_source prompt',
  PreSkillShellCommand: `${CALL} command_name command_source invoked_by`,
  PreToolUse: CALL,
  PermissionRequest: 'tool_name tool_input mcp_server permission_suggestions',
  PermissionDenied: `${CALL} reason`,
  Elicitation: `${ELICITATION} message url requested_schema`,
  ElicitationResult: `${ELICITATION} action content`,
  PostToolUse: `${CALL} tool_response duration_ms`,
  PostToolUseFailure: `${CALL} error is_interrupt duration_ms`,
  PostToolBatch: 'tool_calls',
  SubagentStart: '',
  SubagentStop: `${STOP} agent_transcript_path`,
  TaskCreated: TASK,
  TaskCompleted: TASK,
  TeammateIdle: 'teammate_name team_name',
  MessageDisplay: 'turn_id message_id index final delta',
  Notification: 'message title notification_type',
  Stop: STOP,
  StopFailure: 'error error_details last_assistant_message',
  Interrupt: 'source reason via',
  PreCompact: 'trigger custom_instructions',
  PostCompact: 'trigger compact_summary',
  PreModelSwitch: SWITCH,
  PostModelSwitch: SWITCH,
  ConfigChange: 'source file_path',
  CwdChanged: 'old_cwd new_cwd',
  FileChanged: 'file_path event',
  DirectoryAdded: 'directory source',
  WorktreeCreate: 'name',
  WorktreeRemove: 'worktree_path',
  SessionEnd: 'reason',
};

/** The top-level fields that each event's payload may have. */
export const EVENT_FIELDS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries(OWN_FIELDS).map(([event, own]) => [event, [...words(own), ...COMMON_FIELDS]]),
);

/** The fields of `tool_input`, for the tools that guards are usually about. */
export const TOOL_FIELDS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    Bash: 'command description timeout run_in_background dangerouslyDisableSandbox',
    PowerShell: 'command description timeout run_in_background dangerouslyDisableSandbox',
    Edit: 'file_path old_string new_string replace_all',
    MultiEdit: 'file_path edits',
    Write: 'file_path content',
    Read: 'file_path offset limit pages allow_large',
    NotebookEdit: 'notebook_path cell_id new_source cell_type edit_mode',
    Glob: 'pattern path',
    Grep: 'pattern path glob output_mode context type head_limit offset multiline',
    WebFetch: 'url prompt offset',
    WebSearch: 'query allowed_domains blocked_domains',
  }).map(([tool, fields]) => [tool, words(fields)]),
);
