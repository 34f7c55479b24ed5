-- What an exception for exactly the stopped call needs. Secrets are masked.
ALTER TABLE guard_hits ADD COLUMN call_text TEXT;
ALTER TABLE guard_hits ADD COLUMN fingerprint TEXT;

-- Nobody was asked about a call that was denied.
DELETE FROM guard_hits
WHERE decision = 'ask' AND (session_id, call) IN (SELECT session_id, call FROM guard_hits WHERE decision = 'deny');

-- The files that live sessions have changed, to tell when two of them work on one.
CREATE TABLE guard_edits (
  path TEXT NOT NULL,
  session_id TEXT NOT NULL,
  at INTEGER NOT NULL,
  -- Another session had uncommitted changes in the file at the same time.
  is_shared INTEGER NOT NULL DEFAULT 0,
  is_told INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (path, session_id)
) STRICT, WITHOUT ROWID;

-- The files that held someone else's uncommitted work when a session made a stash.
CREATE TABLE guard_stashed (
  session_id TEXT NOT NULL,
  path TEXT NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (session_id, path)
) STRICT, WITHOUT ROWID;
