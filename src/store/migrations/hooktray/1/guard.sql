-- Each time a rule stopped a call. Secrets are masked.
CREATE TABLE guard_hits (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  at INTEGER NOT NULL,
  rule TEXT NOT NULL,
  decision TEXT NOT NULL,
  project TEXT NOT NULL,
  repository TEXT NOT NULL,
  session_id TEXT NOT NULL,
  call TEXT NOT NULL,
  matched TEXT NOT NULL,
  subject TEXT NOT NULL,
  path TEXT
) STRICT;
