package store

import (
	"context"
	"database/sql"
	"errors"
	"iter"
)

// ErrImported means that a source has been imported before.
var ErrImported = errors.New("it has been imported before")

var errOvertaken = errors.New("another copsh has started to import it")

// ImportOnce adds the entries of a source such as zsh's history file, which come with the oldest first, and returns how
// many there were. If a source of that name has been imported before, it reads nothing and returns [ErrImported].
// After any other error, its own or that of entries, the source can be imported again.
func (s *Store) ImportOnce(ctx context.Context, name string, entries iter.Seq2[Entry, error]) (count int, err error) {
	src, err := s.startImport(name)
	if err != nil {
		return 0, err
	}
	if err := s.removeAbandonedLines(ctx); err != nil {
		return 0, err
	}
	var batch []Entry
	write := func(tx *sql.Tx) error {
		added, err := src.addLines(tx, batch)
		if err == nil && !added {
			return errOvertaken
		}
		src.lines += int64(len(batch))
		batch = batch[:0]
		return err
	}
	for e, err := range entries {
		if err := errors.Join(err, ctx.Err()); err != nil {
			return 0, err
		}
		e.ID = src.ids().first + int64(count)
		count++
		batch = append(batch, e)
		if len(batch) < writeBatch {
			continue
		}
		if err := s.inTurn(write); err != nil {
			return 0, err
		}
	}
	err = inTransaction(s.db, func(tx *sql.Tx) error {
		if err := write(tx); err != nil {
			return err
		}
		_, err := tx.Exec("UPDATE sources SET complete = 1 WHERE number = ?1; INSERT INTO imports (name) VALUES (?2)",
			src.number, name)
		return err
	})
	if err != nil {
		return 0, err
	}
	return count, nil
}

// startImport adds a source. It takes the place of an earlier attempt, whose file may have changed since.
func (s *Store) startImport(name string) (src source, err error) {
	err = inTransaction(s.db, func(tx *sql.Tx) error {
		imported, err := isImported(tx, name)
		if err != nil {
			return err
		}
		if imported {
			return ErrImported
		}
		if _, err := tx.Exec("UPDATE sources SET name = '', complete = 1 WHERE name = ?", name); err != nil {
			return err
		}
		return tx.QueryRow("INSERT INTO sources (name) VALUES (?) RETURNING number", name).Scan(&src.number)
	})
	return src, err
}

// removeAbandonedLines removes the sources that startImport has left without a name.
func (s *Store) removeAbandonedLines(ctx context.Context) error {
	scan := func(rows *sql.Rows, src *source) error { return rows.Scan(&src.number) }
	for ctx.Err() == nil {
		abandoned, err := collect(s.db, scan, "SELECT number FROM sources WHERE name = ''")
		if err != nil || len(abandoned) == 0 {
			return err
		}
		ids := abandoned[0].ids()
		err = s.inTurn(func(tx *sql.Tx) error {
			_, err := tx.Exec(`DELETE FROM history
				WHERE id IN (SELECT id FROM history WHERE id >= ?1 AND id < ?2 LIMIT ?3);
				DELETE FROM sources
				WHERE number = ?4 AND NOT EXISTS (SELECT 1 FROM history WHERE id >= ?1 AND id < ?2)`,
				ids.first, ids.end, writeBatch, abandoned[0].number)
			return err
		})
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func isImported(db querier, name string) (bool, error) {
	var imported bool
	err := db.QueryRow("SELECT EXISTS (SELECT 1 FROM imports WHERE name = ?)", name).Scan(&imported)
	return imported, err
}
