-- The search index now holds descriptions too. Until upkeep has built it again, searches scan the entries.
INSERT INTO log_index (log_index) VALUES ('delete-all');
INSERT OR IGNORE INTO log_unindexed (id) SELECT id FROM log_entries;
