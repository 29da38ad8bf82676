package store

import (
	"database/sql"
	"errors"
	"time"
)

// The limits on what is remembered. The oldest go first.
const (
	mostFailures = 1000
	mostPasses   = 5000
)

// Failure is an error that has been diagnosed.
type Failure struct {
	ID                       int64
	Signature                string
	Line, Dir, Output, Cause string
	Status, Times            int
	LastMs                   int64
	Remedy                   string // JSON, or "" if none is known
}

// Failures returns those with a signature, or for "" all, the latest first.
func (s *Store) Failures(signature string) (failures []Failure, err error) {
	query, args := "SELECT id, signature, line, dir, output, cause, status, times, last_ms, remedy FROM failures", []any{}
	if signature != "" {
		query, args = query+" WHERE signature = ?", []any{signature}
	}
	rows, err := s.db.Query(query+" ORDER BY last_ms DESC, id DESC", args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var f Failure
		if err := rows.Scan(&f.ID, &f.Signature, &f.Line, &f.Dir, &f.Output, &f.Cause, &f.Status, &f.Times, &f.LastMs, &f.Remedy); err != nil {
			return nil, err
		}
		failures = append(failures, f)
	}
	return failures, rows.Err()
}

// NoteFailure adds a failure, or counts it again.
func (s *Store) NoteFailure(f Failure) error {
	return inTransaction(s.db, func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT INTO failures (id, signature, line, dir, output, cause, status, times, last_ms, remedy)
			VALUES ((SELECT id FROM failures WHERE signature = ?1), ?1, ?2, ?3, ?4, ?5, ?6, 1, ?7, ?8) ON CONFLICT DO UPDATE
			SET line = ?2, dir = ?3, output = ?4, cause = ?5, times = times + 1, last_ms = ?7, remedy = ?8`,
			f.Signature, f.Line, f.Dir, f.Output, f.Cause, f.Status, time.Now().UnixMilli(), f.Remedy)
		if err == nil {
			_, err = tx.Exec("DELETE FROM failures WHERE id IN (SELECT id FROM failures ORDER BY last_ms DESC LIMIT -1 OFFSET ?)", mostFailures)
		}
		return err
	})
}

// SetRemedy changes what is known to mend a failure.
func (s *Store) SetRemedy(signature, remedy string) error {
	_, err := s.db.Exec("UPDATE failures SET remedy = ? WHERE signature = ?", remedy, signature)
	return err
}

// NotePass records how things stood when a command succeeded.
func (s *Store) NotePass(dir, command, facts string) error {
	const insert = "INSERT OR REPLACE INTO passes (dir, command, facts, last_ms) VALUES (?, ?, ?, ?)"
	result, err := s.db.Exec(insert, dir, command, facts, time.Now().UnixMilli())
	if err != nil {
		return err
	}
	// Each new row has the highest number, so the oldest are only looked for now and then.
	const interval = 256
	if id, _ := result.LastInsertId(); id%interval == 0 {
		_, err = s.db.Exec("DELETE FROM passes WHERE rowid IN (SELECT rowid FROM passes ORDER BY rowid DESC LIMIT -1 OFFSET ?)", mostPasses)
	}
	return err
}

// Pass returns the facts of a command's last success, or "".
func (s *Store) Pass(dir, command string) (facts string, err error) {
	err = s.db.QueryRow("SELECT facts FROM passes WHERE dir = ? AND command = ?", dir, command).Scan(&facts)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return facts, err
}

// Spare records that a word is never to be corrected.
func (s *Store) Spare(word string) error {
	_, err := s.db.Exec("INSERT OR IGNORE INTO uncorrected (word) VALUES (?)", word)
	return err
}

// Spared returns the words that are never to be corrected, with spaces between them.
func (s *Store) Spared() (words string, err error) {
	err = s.db.QueryRow("SELECT ifnull(group_concat(word, ' '), '') FROM uncorrected").Scan(&words)
	return words, err
}

// Forget removes the failures, the passes and the spared words.
func (s *Store) Forget() error {
	_, err := s.db.Exec("DELETE FROM failures; DELETE FROM passes; DELETE FROM uncorrected; " +
		"DELETE FROM sqlite_sequence WHERE name = 'failures'; PRAGMA wal_checkpoint(TRUNCATE)")
	return err
}
