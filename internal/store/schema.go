package store

// migrations take a store from one version to the next. PRAGMA user_version counts those that it has had, so a
// change to the tables is a new entry at the end.
var migrations = []string{
	`CREATE TABLE history (
		id          INTEGER PRIMARY KEY AUTOINCREMENT,
		line        TEXT NOT NULL,
		dir         TEXT NOT NULL,
		started_ms  INTEGER NOT NULL,
		duration_ms INTEGER,
		status      INTEGER
	);
	CREATE TABLE imports (name TEXT PRIMARY KEY)`,
	`CREATE TABLE failures (
		id          INTEGER PRIMARY KEY AUTOINCREMENT,
		signature   TEXT NOT NULL UNIQUE,
		line        TEXT NOT NULL,
		dir         TEXT NOT NULL,
		status      INTEGER NOT NULL,
		output      TEXT NOT NULL,
		cause       TEXT NOT NULL,
		times       INTEGER NOT NULL,
		last_ms     INTEGER NOT NULL,
		remedy      TEXT NOT NULL
	);
	CREATE TABLE passes (
		dir         TEXT,
		command     TEXT,
		facts       TEXT NOT NULL,
		last_ms     INTEGER NOT NULL,
		PRIMARY KEY (dir, command)
	);
	CREATE TABLE uncorrected (word TEXT PRIMARY KEY)`,

	// A shell of an earlier release may still have the store open. It can go on adding lines, since a line that no
	// segment covers is searched without the index. When it deletes one, the triggers remove what was derived from it.
	`CREATE TABLE sources (
		number      INTEGER PRIMARY KEY AUTOINCREMENT,
		name        TEXT NOT NULL,
		complete    INTEGER NOT NULL DEFAULT 0,
		latest_ms   INTEGER NOT NULL DEFAULT 0,
		lines       INTEGER NOT NULL DEFAULT 0,
		path        TEXT NOT NULL DEFAULT '',
		stamped     INTEGER NOT NULL DEFAULT 0,
		unread      INTEGER NOT NULL DEFAULT 0,
		checksum    INTEGER NOT NULL DEFAULT 0
	);
	CREATE TABLE segments (
		number      INTEGER PRIMARY KEY AUTOINCREMENT,
		first_id    INTEGER NOT NULL,
		end_id      INTEGER NOT NULL,
		lines       INTEGER NOT NULL,
		latest_ms   INTEGER NOT NULL
	);
	CREATE TABLE postings (id INTEGER PRIMARY KEY, page BLOB NOT NULL);
	CREATE TABLE visits (
		segment     INTEGER,
		dir         TEXT,
		lines       INTEGER NOT NULL,
		last_ms     INTEGER NOT NULL,
		PRIMARY KEY (segment, dir)
	) WITHOUT ROWID;
	CREATE TABLE slips (id INTEGER PRIMARY KEY, line TEXT NOT NULL, fix TEXT NOT NULL);
	CREATE INDEX slips_by_line ON slips (line);
	CREATE INDEX slips_by_fix ON slips (fix);
	CREATE TRIGGER line_deleted AFTER DELETE ON history BEGIN
		DELETE FROM segments WHERE first_id <= old.id AND old.id < end_id;
		DELETE FROM slips WHERE id = old.id;
		UPDATE slips SET fix = '' WHERE fix = old.line;
	END;
	CREATE TRIGGER line_changed AFTER UPDATE OF line, dir, started_ms ON history BEGIN
		DELETE FROM segments WHERE first_id <= old.id AND old.id < end_id;
		DELETE FROM slips WHERE id = old.id;
	END;
	CREATE TRIGGER segment_deleted AFTER DELETE ON segments BEGIN
		DELETE FROM postings WHERE id >= old.number << 32 AND id < (old.number + 1) << 32;
		DELETE FROM visits WHERE segment = old.number;
	END`,
}
