package store

import (
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// The tables of failures and of passes have pieces of lines, expanded and masked, and no link to the history. This file
// tells which of their rows stem from a line. Removing one too many only costs what was learnt from it.

// trace is a row of one of those tables.
type trace struct {
	rowID   int64
	command string
	details string // JSON, in which a fix may have other lines
	lastMs  int64
}

// forgetTraces removes the failures and passes that some runs of a line have left, or that spell the line out.
func (s *Store) forgetTraces(line string, runs []Entry) error {
	scan := func(rows *sql.Rows, t *trace) error { return rows.Scan(&t.rowID, &t.command, &t.details, &t.lastMs) }
	for table, columns := range map[string]string{"failures": "line, remedy", "passes": "command, facts"} {
		traces, err := collect(s.db, scan, "SELECT rowid, "+columns+", last_ms FROM "+table)
		if err != nil {
			return err
		}
		var ids []int64
		for _, t := range traces {
			if t.spellsOut(line) || t.sharesWordWith(line) && slices.ContainsFunc(runs, t.wasWrittenBy) {
				ids = append(ids, t.rowID)
			}
		}
		_, err = s.db.Exec("DELETE FROM "+table+" WHERE rowid IN (SELECT value FROM json_each(?))", jsonArray(ids))
		if err != nil {
			return err
		}
	}
	return nil
}

func (t trace) spellsOut(line string) bool {
	// A shorter line, such as ls, is a part of many others by chance.
	const minBytes = 12
	line = strings.TrimSpace(line)
	if len(line) < minBytes {
		return t.command == line
	}
	quoted, _ := json.Marshal(line) // a string cannot fail
	return strings.Contains(t.command, line) || strings.Contains(t.details, string(quoted[1:len(quoted)-1]))
}

func (t trace) sharesWordWith(line string) bool {
	isInLine := func(word string) bool { return strings.Contains(line, strings.Trim(word, `'"`)) }
	return slices.ContainsFunc(strings.Fields(t.command), isInLine)
}

// wasWrittenBy reports whether a row was last written while an entry ran, or was being diagnosed.
func (t trace) wasWrittenBy(run Entry) bool {
	const diagnosis = 2 * time.Second
	endMs := run.StartedMs + run.DurationMs + diagnosis.Milliseconds()
	return run.StartedMs <= t.lastMs && t.lastMs <= endMs
}
