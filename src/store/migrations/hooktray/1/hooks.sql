-- The latest states of each settings file that Hooktray saw or wrote. Null content means that there was no file.
CREATE TABLE settings_versions (
  id INTEGER PRIMARY KEY,
  path TEXT NOT NULL,
  cause TEXT NOT NULL,
  at INTEGER NOT NULL,
  hook_count INTEGER,
  content TEXT
) STRICT;
CREATE INDEX settings_versions_path ON settings_versions (path, id);

-- Hooks that are switched off. They cannot wait in their file: the client may skip it for that, or strip them.
CREATE TABLE switched_off_hooks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  path TEXT NOT NULL,
  hook TEXT NOT NULL
) STRICT;

-- Hooks of project files that the person has seen.
CREATE TABLE reviewed_hooks (
  path TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  PRIMARY KEY (path, fingerprint)
) STRICT, WITHOUT ROWID;

-- The doctor's latest findings in each file, shown while it checks again. The digest is that of the file's text.
CREATE TABLE settings_findings (
  path TEXT PRIMARY KEY,
  digest TEXT NOT NULL,
  findings TEXT NOT NULL
) STRICT;
