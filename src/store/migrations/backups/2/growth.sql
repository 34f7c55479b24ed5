-- Whether the change only added to the end of the file.
ALTER TABLE claims ADD COLUMN is_growth INTEGER NOT NULL DEFAULT 0;
