package store

import "database/sql"

// MarkSlip records that an entry was a slip of the fingers. fix is the line that was meant, or "".
func (s *Store) MarkSlip(id int64, fix string) error {
	_, err := s.db.Exec("INSERT OR REPLACE INTO slips (id, line, fix) SELECT id, line, ? FROM history WHERE id = ?",
		fix, id)
	return err
}

// SlipsOf returns the entries of a line that have been marked as slips, the latest first.
func (s *Store) SlipsOf(line string) ([]Entry, error) {
	const condition = "WHERE id IN (SELECT id FROM slips WHERE line = ?) ORDER BY id DESC"
	return collect(s.db, scanEntry, selectEntries+condition, line)
}

// FixesContinuing returns the latest few lines that were meant by slips, and that start with a prefix and are longer.
// Each has the directory and the time of its slip, and the latest comes first.
func (s *Store) FixesContinuing(prefix string) ([]Entry, error) {
	const limit = 20
	scan := func(rows *sql.Rows, e *Entry) error { return rows.Scan(&e.Line, &e.Dir, &e.StartedMs) }
	return collect(s.db, scan, `SELECT fix, dir, started_ms FROM history JOIN
		(SELECT id, fix FROM slips WHERE fix > ? AND fix < ? ORDER BY id DESC LIMIT ?) USING (id) ORDER BY id DESC`,
		prefix, prefix+"\xff", limit)
}
