CREATE TABLE format_runs (
  id INTEGER PRIMARY KEY,
  project TEXT NOT NULL,
  session_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  file TEXT NOT NULL,
  tool TEXT NOT NULL,
  outcome TEXT NOT NULL,
  message TEXT NOT NULL,
  duration_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX format_runs_by_tool ON format_runs (project, tool, id);

-- Files edited in a turn that has not ended yet.
CREATE TABLE format_edits (
  session_id TEXT NOT NULL,
  file TEXT NOT NULL,
  -- Empty for the main conversation.
  agent_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (session_id, file)
) STRICT, WITHOUT ROWID;
