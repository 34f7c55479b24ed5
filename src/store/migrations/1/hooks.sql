-- Every state of a settings file that Hooktray saw or wrote. Null content means that there was no file.
CREATE TABLE settings_versions (
  id INTEGER PRIMARY KEY,
  path TEXT NOT NULL,
  content TEXT,
  cause TEXT NOT NULL,
  at INTEGER NOT NULL
) STRICT;
CREATE INDEX settings_versions_path ON settings_versions (path, id);
