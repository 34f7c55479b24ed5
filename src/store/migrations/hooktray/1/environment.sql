CREATE TABLE project_variables (
  repository TEXT NOT NULL,
  name TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (repository, name)
) STRICT, WITHOUT ROWID;

-- `activation` is JSON. It names the variables that were set, and holds none of their values.
CREATE TABLE activations (
  id INTEGER PRIMARY KEY,
  project TEXT NOT NULL,
  session_id TEXT NOT NULL,
  activation TEXT NOT NULL
) STRICT;
CREATE INDEX activations_of_session ON activations (session_id, id);
