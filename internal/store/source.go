package store

import (
	"database/sql"
	"math"
	"slices"
	"strings"
)

// source is where some lines of the history came from: the user's typing, or an import.
//
// Each source has a range of IDs to itself, in which a later line has a larger ID. Typed lines have the positive ones.
// So an import is never mistaken for what another shell has just run, and a search puts the lines of all sources in
// order by their times.
type source struct {
	number   int64 // 0 for typed lines
	complete bool  // no more lines will be added
	latestMs int64 // none of its lines started later
	lines    int64 // how many have been imported
	file     bashFile
}

// idsPerImport is the size of an import's range of IDs.
const idsPerImport = 1 << 32

// writeBatch is how many lines one transaction of a long series writes.
const writeBatch = 2000

// idRange is the IDs from first up to end, which is not one of them.
type idRange struct{ first, end int64 }

func (s source) ids() idRange {
	if s.number == 0 {
		return idRange{first: 0, end: math.MaxInt64}
	}
	return idRange{first: -s.number * idsPerImport, end: -(s.number - 1) * idsPerImport}
}

// readSources returns the typed lines' source, and then those of the imports.
func readSources(db querier) ([]source, error) {
	scan := func(rows *sql.Rows, s *source) error {
		f := &s.file
		return rows.Scan(&s.number, &s.complete, &s.latestMs, &s.lines, &f.path, &f.stamped, &f.unread, &f.checksum)
	}
	imports, err := collect(db, scan,
		"SELECT number, complete, latest_ms, lines, path, stamped, unread, checksum FROM sources ORDER BY number")
	typed := source{latestMs: math.MaxInt64}
	return append([]source{typed}, imports...), err
}

// addLines stores the next entries of an import, under the IDs that they have. It adds nothing and reports false if
// another process has changed the import since it was read.
func (s source) addLines(tx *sql.Tx, entries []Entry) (added bool, err error) {
	for _, e := range entries {
		s.latestMs = max(s.latestMs, e.StartedMs)
	}
	result, err := tx.Exec(`UPDATE sources SET lines = lines + ?, latest_ms = max(latest_ms, ?)
		WHERE number = ? AND lines = ? AND NOT complete`, len(entries), s.latestMs, s.number, s.lines)
	if err != nil {
		return false, err
	}
	if changed, err := result.RowsAffected(); changed == 0 || err != nil {
		return false, err
	}
	return true, insertEntries(tx, entries)
}

// insertEntries inserts many rows with each statement, which is several times as quick as one with each.
func insertEntries(tx *sql.Tx, entries []Entry) error {
	const rowsPerStatement = 16
	var insert *sql.Stmt
	var args []any
	for group := range slices.Chunk(entries, rowsPerStatement) {
		if insert == nil || len(group) < rowsPerStatement {
			var err error
			insert, err = tx.Prepare("INSERT INTO history (id, line, dir, started_ms, status, duration_ms) VALUES " +
				strings.Repeat(", (?, ?, ?, ?, ?, ?)", len(group))[1:])
			if err != nil {
				return err
			}
		}
		args = args[:0]
		for _, e := range group {
			args = append(args, e.ID, e.Line, e.Dir, e.StartedMs)
			args = append(args, orNull(int64(e.Status), e.HasStatus), orNull(e.DurationMs, e.HasDuration))
		}
		if _, err := insert.Exec(args...); err != nil {
			return err
		}
	}
	return nil
}

func orNull(value int64, known bool) any {
	if !known {
		return nil
	}
	return value
}
