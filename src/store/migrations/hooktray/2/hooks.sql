-- The doctor's findings are worked out when they are asked for, and not stored.
DROP TABLE settings_findings;
DELETE FROM state WHERE key GLOB 'hooks-check:*';
