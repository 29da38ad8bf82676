package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"iter"
	"math"
	"slices"
)

// bash's history file is imported at the first start, so it must not keep the prompt waiting. It is read from its end,
// a piece at a time, and the table of sources says how much is left. Until all of it has been imported, a search reads
// the rest from the file.

const bashImport = "bash"

// ImportBash starts to import bash's history file, unless that has been done before. It stores only the latest lines,
// and leaves the others to [Store.FinishImport]. stamped says that $HISTTIMEFORMAT is set. A file that cannot be read
// counts as empty, and unreadable says why.
func (s *Store) ImportBash(path string, stamped bool) (unreadable, err error) {
	imported, err := isImported(s.db, bashImport)
	if imported || err != nil {
		return nil, err
	}
	src := source{}
	src.file, unreadable = examineBashFile(path, stamped)
	if errors.Is(unreadable, fs.ErrNotExist) {
		unreadable = nil
	}
	err = inTransaction(s.db, func(tx *sql.Tx) error {
		// Another shell may have got there first.
		imported, err := isImported(tx, bashImport)
		if imported || err != nil {
			return err
		}
		_, err = tx.Exec("INSERT INTO imports (name) VALUES (?)", bashImport)
		if err != nil || src.file.unread == 0 {
			return err
		}
		const insert = "INSERT INTO sources (name, path, stamped) VALUES (?, ?, ?) RETURNING number"
		if err := tx.QueryRow(insert, bashImport, path, src.file.stamped).Scan(&src.number); err != nil {
			return err
		}
		entries, rest, err := src.nextPiece()
		if err != nil {
			return err
		}
		return src.addPiece(tx, entries, rest.file)
	})
	return unreadable, err
}

// FinishImport stores the lines that [Store.ImportBash] has left. Several processes may call it at once.
func (s *Store) FinishImport(ctx context.Context) error {
	for ctx.Err() == nil {
		sources, err := readSources(s.db)
		i := slices.IndexFunc(sources, source.hasUnread)
		if err != nil || i < 0 {
			return err
		}
		entries, rest, err := sources[i].nextPiece()
		if err != nil {
			return err
		}
		err = s.inTurn(func(tx *sql.Tx) error { return sources[i].addPiece(tx, entries, rest.file) })
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// SearchBashFile is [Store.Search] for a file in bash's format. One that cannot be read counts as empty.
func SearchBashFile(ctx context.Context, q Query, path string, stamped bool) iter.Seq2[Entry, error] {
	return searchSources(ctx, nil, unreadSource(path, stamped), search{Query: q})
}

// SearchWithBash is [Store.Search] as it would be after [Store.ImportBash], and writes nothing.
func (s *Store) SearchWithBash(ctx context.Context, q Query, path string, stamped bool) iter.Seq2[Entry, error] {
	imported, importedErr := isImported(s.db, bashImport)
	sources, err := readSources(s.db)
	if imported || importedErr != nil || err != nil {
		return s.Search(ctx, q) // which reports a store that is out of order
	}
	return searchSources(ctx, s, append(sources, unreadSource(path, stamped)...), search{Query: q})
}

// unreadSource returns a source whose lines are all still in its file, or none if that is empty or cannot be read.
func unreadSource(path string, stamped bool) []source {
	file, err := examineBashFile(path, stamped)
	if err != nil || file.unread == 0 {
		return nil
	}
	return []source{{number: 1, latestMs: math.MaxInt64, file: file}}
}

func (s source) hasUnread() bool { return s.file.unread > 0 }

// storedIDs returns the part of a source's range that is not kept for the unread lines of its file.
func (s source) storedIDs() idRange {
	ids := s.ids()
	if s.hasUnread() {
		ids.first = ids.end - s.lines
	}
	return ids
}

// nextPiece returns the latest unread lines, the oldest first, and the source as it is once they have been read.
func (s source) nextPiece() (entries []Entry, rest source, err error) {
	rest = s
	entries, rest.file, err = s.file.readPiece()
	rest.lines += int64(len(entries))
	for i := range entries {
		entries[i].ID = s.ids().end - rest.lines + int64(i)
	}
	return entries, rest, err
}

// addPiece stores what nextPiece has returned, unless another process has done so meanwhile.
func (s source) addPiece(tx *sql.Tx, entries []Entry, rest bashFile) error {
	added, err := s.addLines(tx, entries)
	if !added || err != nil {
		return err
	}
	_, err = tx.Exec("UPDATE sources SET unread = ?1, checksum = ?2, complete = (?1 = 0) WHERE number = ?3",
		rest.unread, rest.checksum, s.number)
	return err
}
