-- A mark holds for as long as the file's net change has this version. It goes with the last change that it covers.
CREATE TABLE seen_files (
  change_id INTEGER NOT NULL,
  version TEXT NOT NULL,
  PRIMARY KEY (change_id, version)
) STRICT, WITHOUT ROWID;

-- The hunks that were reverted from one version of a net change, each by one change of a restore.
CREATE TABLE reverted_hunks (
  change_id INTEGER PRIMARY KEY,
  version TEXT NOT NULL,
  -- The lines that it covers in the earlier version.
  old_start INTEGER NOT NULL,
  old_end INTEGER NOT NULL
) STRICT;

CREATE TRIGGER review_follows_changes AFTER DELETE ON changes BEGIN
  DELETE FROM seen_files WHERE change_id = old.id;
  DELETE FROM reverted_hunks WHERE change_id = old.id;
END;

-- Counting means reading and comparing two contents, so it is done once for each pair. 0 stands for no file.
CREATE TABLE line_counts (
  before_content INTEGER NOT NULL,
  after_content INTEGER NOT NULL,
  -- Both null for contents that have no lines to show.
  added INTEGER,
  removed INTEGER,
  PRIMARY KEY (before_content, after_content)
) STRICT, WITHOUT ROWID;
CREATE INDEX line_counts_by_after ON line_counts (after_content);

CREATE TRIGGER line_counts_follow_contents AFTER DELETE ON contents BEGIN
  DELETE FROM line_counts WHERE before_content = old.id;
  DELETE FROM line_counts WHERE after_content = old.id;
END;
