-- Every permission request. All text is masked.
CREATE TABLE permission_requests (
  id INTEGER PRIMARY KEY,
  delivery_id TEXT NOT NULL UNIQUE,
  at INTEGER NOT NULL,
  session_id TEXT NOT NULL,
  -- Empty for the main conversation.
  agent_id TEXT NOT NULL,
  call_id TEXT,
  project TEXT NOT NULL,
  tool TEXT NOT NULL,
  -- The command, path or address.
  subject TEXT NOT NULL,
  -- JSON, as the client made them.
  suggestions TEXT NOT NULL,
  reports_end INTEGER NOT NULL,
  -- Null until it is known.
  answer TEXT,
  answered_by TEXT,
  waited_ms INTEGER
) STRICT;
CREATE INDEX permission_request_call ON permission_requests (session_id, call_id);
CREATE INDEX permission_request_open ON permission_requests (session_id) WHERE answer IS NULL;
CREATE INDEX permission_request_time ON permission_requests (at);

-- Why each request was made: one row for each thing that an allow rule would have to match, and one for a cause that
-- no rule removes. Some columns repeat the request's, so that the ranking reads one index and nothing else.
CREATE TABLE permission_causes (
  request_id INTEGER NOT NULL,
  repository TEXT NOT NULL,
  -- The kind of request that this row counts for. Null where another row counts for it.
  family TEXT,
  kind TEXT NOT NULL,
  -- Null for a cause that no rule removes.
  tool TEXT,
  text TEXT NOT NULL,
  at INTEGER NOT NULL,
  waited_ms INTEGER NOT NULL DEFAULT 0,
  is_denied INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX permission_cause_request ON permission_causes (request_id);
CREATE INDEX permission_cause_family ON permission_causes (repository, family, at, waited_ms, is_denied)
  WHERE family IS NOT NULL;
CREATE INDEX permission_cause_text ON permission_causes (tool, text, is_denied);
CREATE INDEX permission_cause_denied ON permission_causes (request_id, repository, tool, text) WHERE is_denied;

-- When each rule last matched a call. A rule may hold a secret, so it goes by a digest of its file, list and text.
CREATE TABLE permission_rule_uses (
  digest TEXT PRIMARY KEY,
  at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
