CREATE TABLE notices (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  at INTEGER NOT NULL,
  kind TEXT NOT NULL,
  title_en TEXT NOT NULL,
  title_zh TEXT NOT NULL,
  body TEXT NOT NULL,
  project TEXT,
  session_id TEXT,
  link TEXT,
  outcome TEXT,
  unread INTEGER NOT NULL DEFAULT 1
) STRICT;
CREATE INDEX notices_unread ON notices (id) WHERE unread;
CREATE INDEX notices_session ON notices (session_id, id);

-- What the Inbox shows of a session. `terminal` is JSON: where to jump to.
CREATE TABLE session_activity (
  session_id TEXT PRIMARY KEY,
  status TEXT NOT NULL,
  changed_at INTEGER NOT NULL,
  turn_started_at INTEGER,
  terminal TEXT NOT NULL,
  muted INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
