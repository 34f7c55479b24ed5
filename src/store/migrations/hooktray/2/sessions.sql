-- Its client died without saying so.
ALTER TABLE sessions ADD COLUMN is_lost INTEGER NOT NULL DEFAULT 0;
CREATE INDEX sessions_ended ON sessions (ended_at) WHERE ended_at IS NOT NULL;
CREATE INDEX prompts_time ON prompts (session_id, at);

-- JSON: the agent's name, and where its client keeps its files.
ALTER TABLE session_activity ADD COLUMN source TEXT;
-- It finished or failed, and the person has not looked at it since.
ALTER TABLE session_activity ADD COLUMN unseen INTEGER NOT NULL DEFAULT 0;
-- What went on in the background when the last turn ended.
ALTER TABLE session_activity ADD COLUMN background_commands INTEGER NOT NULL DEFAULT 0;
ALTER TABLE session_activity ADD COLUMN background_agents INTEGER NOT NULL DEFAULT 0;
-- Copies of what the client's files said last, which may be gone by the time an ended session is looked for.
ALTER TABLE session_activity ADD COLUMN given_title TEXT;
ALTER TABLE session_activity ADD COLUMN generated_title TEXT;
ALTER TABLE session_activity ADD COLUMN model TEXT;
ALTER TABLE session_activity ADD COLUMN context_tokens INTEGER;
ALTER TABLE session_activity ADD COLUMN branch TEXT;
CREATE INDEX activity_unseen ON session_activity (status) WHERE unseen;
CREATE INDEX activity_busy ON session_activity (status) WHERE status IN ('working', 'waiting');

UPDATE session_activity SET status = 'ready', turn_started_at = NULL
WHERE status IN ('working', 'waiting') AND session_id IN (SELECT id FROM sessions WHERE ended_at IS NOT NULL);

-- A title sums up the prompts, so it goes with the last of them, whether that is deleted or expires.
CREATE TRIGGER titles_go_with_prompts AFTER DELETE ON prompts
WHEN NOT EXISTS (SELECT 1 FROM prompts WHERE session_id = old.session_id)
BEGIN
  UPDATE session_activity SET given_title = NULL, generated_title = NULL WHERE session_id = old.session_id;
END;

-- Of a request: the person's choices, or their reason for a no. Masked.
ALTER TABLE notices ADD COLUMN answer TEXT;
