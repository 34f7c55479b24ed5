-- A small file is one row. A large one lists the rows of its parts, which its other versions share.
CREATE TABLE contents (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  -- Null once the row was found damaged, so that it is never reused.
  hash BLOB UNIQUE,
  kind TEXT NOT NULL,
  size INTEGER NOT NULL,
  parts TEXT,
  -- Deflated, unless it is `size` bytes long.
  data BLOB
) STRICT;
CREATE INDEX contents_split ON contents (id) WHERE parts IS NOT NULL;

-- What was on disk when it was last looked at. Here and in `changes`, a mode includes the file type, 0 stands for
-- "nothing there", and a file without content could not be saved.
CREATE TABLE entries (
  -- Ends with a separator.
  folder TEXT NOT NULL,
  name TEXT NOT NULL,
  stamp TEXT NOT NULL,
  mode INTEGER NOT NULL,
  content INTEGER,
  PRIMARY KEY (folder, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX entries_skipped ON entries (folder) WHERE stamp = 'skipped';
CREATE INDEX entries_unsaved ON entries (folder) WHERE content IS NULL AND mode & 61440 != 16384;

-- Rises whenever entries are dropped, which tells everyone who relied on them to look again.
CREATE TABLE epoch (value INTEGER NOT NULL) STRICT;
INSERT INTO epoch VALUES (0);

CREATE TABLE snapshots (
  root TEXT PRIMARY KEY,
  status TEXT NOT NULL,
  progress REAL,
  pid INTEGER NOT NULL,
  used_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The generated-looking folders in which git tracks files, for as long as its index has this stamp.
CREATE TABLE tracked_folders (
  repository TEXT PRIMARY KEY,
  stamp TEXT NOT NULL,
  folders TEXT NOT NULL
) STRICT;

CREATE TABLE turns (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id TEXT NOT NULL,
  prompt_id TEXT NOT NULL,
  project TEXT NOT NULL,
  at INTEGER NOT NULL,
  UNIQUE (session_id, prompt_id)
) STRICT;

CREATE TABLE calls (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  turn_id INTEGER NOT NULL,
  use_id TEXT NOT NULL,
  tool TEXT NOT NULL,
  summary TEXT NOT NULL,
  kind TEXT NOT NULL,
  root TEXT NOT NULL,
  head TEXT,
  -- Its row of `open_calls`, if it was closed on a guess and its end may still be reported.
  unreported TEXT,
  at INTEGER NOT NULL,
  UNIQUE (turn_id, use_id)
) STRICT;
CREATE INDEX calls_by_use ON calls (use_id);

-- The calls that may be changing files right now, as JSON.
CREATE TABLE open_calls (
  call_id INTEGER PRIMARY KEY,
  state TEXT NOT NULL
) STRICT;

CREATE TABLE changes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  call_id INTEGER NOT NULL,
  path TEXT NOT NULL,
  at INTEGER NOT NULL,
  before_mode INTEGER NOT NULL,
  before_content INTEGER,
  after_mode INTEGER NOT NULL,
  after_content INTEGER,
  doubt TEXT,
  -- An unchanged file of a database that changed, kept so that they are restored together.
  is_companion INTEGER NOT NULL DEFAULT 0,
  is_pinned INTEGER NOT NULL DEFAULT 0,
  is_undone INTEGER NOT NULL DEFAULT 0,
  -- The restore's own change of the same path.
  undone_by INTEGER
) STRICT;
CREATE INDEX changes_by_call ON changes (call_id, path);
CREATE INDEX changes_by_path ON changes (path, is_companion);
CREATE INDEX changes_by_undoer ON changes (undone_by) WHERE undone_by IS NOT NULL;

-- The evidence for a change, kept until every call that might have made it has ended.
CREATE TABLE claims (
  change_id INTEGER PRIMARY KEY,
  -- The same for rival claims to one change on disk.
  sighting INTEGER NOT NULL,
  rank INTEGER NOT NULL,
  changed_at REAL NOT NULL,
  -- Of the file that was there, or else of the new one.
  inode TEXT NOT NULL,
  born_at REAL
) STRICT;
CREATE INDEX claims_by_sighting ON claims (sighting);
