package store

import (
	"context"
	"database/sql"
	"errors"
	"math"
)

// sameRunMs is how far apart two programs' times for one run may be. Most shells keep only whole seconds.
const sameRunMs = 2000

// DropRepeatsOf is for the import of a recorder such as atuin, which keeps the lines that a shell keeps too. Of each
// such pair it removes the one that tells less, and it returns how many that were. A shell's file has no directories,
// and so gives way to the recorder, which in turn gives way to what copsh has recorded itself. A line with no time
// counts as a repeat if the recorder has it at any time.
func (s *Store) DropRepeatsOf(ctx context.Context, name string) (count int, err error) {
	var recorder source
	err = s.db.QueryRow("SELECT number FROM sources WHERE name = ? AND complete", name).Scan(&recorder.number)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	if err := s.FinishImport(ctx); err != nil {
		return 0, err
	}
	const (
		inRecorder = "id >= :first AND id < :end"
		inFiles    = "dir = '' AND NOT (" + inRecorder + ")"
		typed      = "dir != '' AND id > 0"
	)
	fromFiles, err := s.dropRepeats(ctx, recorder.ids(), inRecorder, inFiles)
	if err != nil {
		return fromFiles, err
	}
	fromRecorder, err := s.dropRepeats(ctx, recorder.ids(), typed, inRecorder)
	return fromFiles + fromRecorder, err
}

// dropRepeats removes the rows that meet one condition and repeat a row that meets another. The conditions may refer to
// the two ends of a range.
func (s *Store) dropRepeats(ctx context.Context, ids idRange, kept, dropped string) (count int, err error) {
	// The history has no index of whole lines. A temporary table belongs to one connection, and spills to a file.
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	ends := []any{sql.Named("first", ids.first), sql.Named("end", ids.end)}
	_, err = conn.ExecContext(ctx, `DROP TABLE IF EXISTS temp.kept;
		CREATE TEMP TABLE kept (line TEXT, started_ms INTEGER, PRIMARY KEY (line, started_ms)) WITHOUT ROWID;
		INSERT OR IGNORE INTO kept SELECT line, started_ms FROM history WHERE `+kept+" ORDER BY 1, 2", ends...)
	if err != nil {
		return 0, err
	}
	nextBatch := `SELECT json_group_array(id), count(*), ifnull(max(id), 0) FROM (
		SELECT id FROM history h WHERE id > :after AND ` + dropped + ` AND EXISTS (
			SELECT 1 FROM kept WHERE kept.line = h.line AND kept.started_ms >= h.started_ms - :apart
			AND (h.started_ms = 0 OR kept.started_ms <= h.started_ms + :apart))
		ORDER BY id LIMIT :batch)`
	ends = append(ends, sql.Named("apart", sameRunMs), sql.Named("batch", writeBatch))
	for after := int64(math.MinInt64); ; {
		var batch string
		var size int
		row := conn.QueryRowContext(ctx, nextBatch, append(ends, sql.Named("after", after))...)
		if err := row.Scan(&batch, &size, &after); err != nil || size == 0 {
			return count, err
		}
		err := s.inTurn(func(tx *sql.Tx) error {
			_, err := tx.Exec("DELETE FROM history WHERE id IN (SELECT value FROM json_each(?))", batch)
			return err
		})
		if err != nil {
			return count, err
		}
		count += size
	}
}
