CREATE TABLE log_entries (
  -- The start in milliseconds, moved on to the next free one. So the search index is in time order too.
  id INTEGER PRIMARY KEY,
  kind TEXT NOT NULL,
  outcome TEXT NOT NULL,
  -- How well the outcome is known. Only better knowledge replaces it.
  certainty INTEGER NOT NULL,
  exit_code INTEGER,
  duration_ms INTEGER,
  tool TEXT NOT NULL,
  -- Imported entries have '' for their session, project and folder.
  session_id TEXT NOT NULL,
  project TEXT NOT NULL,
  cwd TEXT NOT NULL,
  use_id TEXT NOT NULL,
  prompt_id TEXT,
  agent_id TEXT,
  agent_type TEXT,
  task_id TEXT,
  permission_mode TEXT,
  verdict TEXT,
  answered_by TEXT,
  answer TEXT,
  -- The command in lower case, where that differs.
  folded TEXT,
  command TEXT NOT NULL,
  description TEXT,
  cautions TEXT,
  -- JSON. The Inbox lines that quote this call. Null unless it was stopped or asked about.
  notice_keys TEXT
) STRICT;
CREATE UNIQUE INDEX log_call ON log_entries (session_id, use_id);
CREATE INDEX log_session ON log_entries (session_id);
CREATE INDEX log_project ON log_entries (project);
CREATE INDEX log_outcome ON log_entries (outcome) WHERE outcome <> 'succeeded';

-- Apart from the entries, so that a scan of those reads little.
CREATE TABLE log_outputs (
  id INTEGER PRIMARY KEY,
  output TEXT NOT NULL
) STRICT;

-- Each entry is in exactly one of these two. A hook only adds to the first.
CREATE TABLE log_unindexed (id INTEGER PRIMARY KEY) STRICT;
CREATE VIRTUAL TABLE log_index USING fts5 (grams, content = '', columnsize = 0, detail = none, tokenize = ascii);
INSERT INTO log_index (log_index, rank) VALUES ('secure-delete', 1);
