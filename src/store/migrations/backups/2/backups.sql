ALTER TABLE claims RENAME COLUMN sighting TO rival_group;
DROP INDEX claims_by_sighting;
CREATE INDEX claims_by_rival_group ON claims (rival_group);

-- A call now keeps its row after its end, until all its changes are found. What it left running has a second row.
ALTER TABLE open_calls RENAME TO old_open_calls;
CREATE TABLE open_calls (
  call_id INTEGER NOT NULL,
  is_background INTEGER NOT NULL,
  state TEXT NOT NULL,
  PRIMARY KEY (call_id, is_background)
) STRICT, WITHOUT ROWID;
INSERT INTO open_calls SELECT call_id, state ->> 'kind' = 'background', state FROM old_open_calls;
DROP TABLE old_open_calls;

-- Whether a version was saved by a commit that did not wait for the disk.
CREATE TABLE disk_sync (is_due INTEGER NOT NULL) STRICT;
INSERT INTO disk_sync VALUES (0);

CREATE INDEX entries_unlistable ON entries (folder) WHERE stamp GLOB 'd*!';
