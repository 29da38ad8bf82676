package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"
)

// Delete removes an entry. Its text stays in the write-ahead log until [Store.EmptyLog].
func (s *Store) Delete(id int64) error {
	if id < 0 {
		// The line may still be waiting in bash's file.
		if err := s.FinishImport(context.Background()); err != nil {
			return err
		}
	}
	_, err := s.db.Exec("DELETE FROM history WHERE id = ?", id)
	return err
}

// ForgetEntry is [Store.Delete] for an entry that the user wants gone. It also removes what is remembered of its
// failures and successes.
func (s *Store) ForgetEntry(id int64) error {
	runs, err := collect(s.db, scanEntry, selectEntries+"WHERE id = ?", id)
	if err == nil && len(runs) > 0 {
		err = s.forgetTraces(runs[0].Line, runs)
	}
	if err != nil {
		return err
	}
	return s.Delete(id)
}

// ForgetLine is [Store.ForgetEntry] for every copy of a line.
func (s *Store) ForgetLine(line string) error {
	ctx := context.Background()
	// Otherwise a copy that is still waiting in bash's file would bring the line back.
	if err := s.FinishImport(ctx); err != nil {
		return err
	}
	var ids []int64
	var typed []Entry
	for e, err := range s.Search(ctx, Query{Words: []string{line}}) {
		if err != nil {
			return err
		}
		if e.Line == line {
			ids = append(ids, e.ID)
		}
		if e.Line == line && e.ID > 0 {
			typed = append(typed, e)
		}
	}
	if err := s.forgetTraces(line, typed); err != nil {
		return err
	}
	for batch := range slices.Chunk(ids, writeBatch) {
		err := s.inTurn(func(tx *sql.Tx) error {
			_, err := tx.Exec("DELETE FROM history WHERE id IN (SELECT value FROM json_each(?))", jsonArray(batch))
			return err
		})
		if err != nil {
			return err
		}
	}
	_, err := s.db.Exec("UPDATE slips SET fix = '' WHERE fix = ?", line)
	return err
}

// ErrLogInUse means that another process has kept the write-ahead log from being emptied.
var ErrLogInUse = errors.New("another process is reading the store, so its log still holds what was deleted")

// EmptyLog moves the write-ahead log into the store, and so overwrites the last copies of what has been deleted.
func (s *Store) EmptyLog() error {
	deadline := time.Now().Add(s.busyTimeout)
	for {
		var blocked bool
		var pages, moved int
		err := s.db.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&blocked, &pages, &moved)
		if err != nil || !blocked {
			return err
		}
		if time.Now().After(deadline) {
			return ErrLogInUse
		}
		// SQLite waits for readers and writers, but not for another checkpoint.
		time.Sleep(10 * time.Millisecond)
	}
}
