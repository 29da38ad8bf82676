package copilot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"time"

	"copsh/internal/config"
	"copsh/internal/copilot/imports"
	"copsh/internal/store"
	"copsh/internal/sys/workdir"
)

// This file has what the core does with the stored history: it searches it, adds other programs' histories to it, and
// tells the rules where the user works.

// historyBusyTimeout is how long copsh history waits for another shell's write.
const historyBusyTimeout = 10 * time.Second

// SearchHistory passes the stored lines that a query is for to use, the latest first, until that returns false.
// Until an interactive copsh has imported bash's history, that is read from its file.
func (c *Copilot) SearchHistory(ctx context.Context, query store.Query, use func(store.Entry) bool) error {
	s, err := openIfPresent(config.StateDir(c.get), historyBusyTimeout)
	if err != nil {
		return err
	}
	search := store.SearchBashFile
	if s != nil {
		defer s.Close()
		search = s.SearchWithBash
	}
	path, stamped := c.bashHistory()
	for entry, err := range search(ctx, query, path, stamped) {
		if err != nil || !use(entry) {
			return err
		}
	}
	return nil
}

// bashHistory returns the path of bash's history file, and whether $HISTTIMEFORMAT is set.
func (c *Copilot) bashHistory() (path string, stamped bool) {
	_, stamped = c.shell.Variable("HISTTIMEFORMAT")
	return c.get("HOME") + "/.bash_history", stamped
}

// openIfPresent is for code that only reads, and so makes no store. If there is none it returns nil, with no error.
func openIfPresent(dir string, busyTimeout time.Duration) (*store.Store, error) {
	if _, err := os.Stat(store.Path(dir)); errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	return store.Open(dir, busyTimeout)
}

// Import is what became of the history of another program.
type Import struct {
	imports.Source
	// Lines is how many were added.
	Lines int
	// Err is [store.ErrImported] for a source that was imported before. After any other, it can be tried again.
	Err error
}

// ImportHistories adds the histories of zsh, fish and atuin to the store, once each, and reports on each that exists
// as soon as it is done. It returns how many lines were then dropped because both atuin and a shell had recorded them.
func (c *Copilot) ImportHistories(ctx context.Context, report func(Import)) (repeats int, err error) {
	sources := imports.Find(c.get)
	if len(sources) == 0 {
		return 0, nil
	}
	s, err := store.Open(config.StateDir(c.get), historyBusyTimeout)
	if err != nil {
		return 0, err
	}
	defer s.Close()
	for _, source := range sources {
		lines, err := s.ImportOnce(ctx, source.Name, source.Entries())
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		if err != nil && !errors.Is(err, store.ErrImported) {
			err = fmt.Errorf("%s: %w", c.abbreviate(source.Path), err)
		}
		report(Import{Source: source, Lines: lines, Err: err})
	}
	if slices.ContainsFunc(sources, func(source imports.Source) bool { return source.Name == imports.Atuin }) {
		repeats, err = c.dropRepeatsOfAtuin(ctx, s)
	}
	// This only makes searches quick, and a shell goes on with it if it fails.
	_, _ = s.Maintain(ctx)
	return repeats, err
}

func (c *Copilot) dropRepeatsOfAtuin(ctx context.Context, s *store.Store) (repeats int, err error) {
	// If no interactive copsh has started yet, bash's lines would come later, and repeat atuin's.
	if path, stamped := c.bashHistory(); workdir.Dir("/").Head(path) != "" {
		unreadable, err := s.ImportBash(path, stamped)
		if err := errors.Join(unreadable, err); err != nil {
			return 0, err
		}
	}
	return s.DropRepeatsOf(ctx, imports.Atuin)
}

// UsualDirs returns the directories with a name, in any case, in which the user has run lines. The one that is used
// most comes first. A store that cannot be read at once counts as empty, since the user is waiting for a fix.
func (r ruleShell) UsualDirs(name string) (dirs []string) {
	const timeout = 200 * time.Millisecond
	s, _ := openIfPresent(config.StateDir(r.Get), timeout)
	if s == nil {
		return nil
	}
	defer s.Close()
	uses, _ := s.DirsNamed(context.Background(), name)
	slices.SortFunc(uses, func(a, b store.DirUse) int { return cmp.Compare(useRank(b), useRank(a)) })
	for _, use := range uses {
		dirs = append(dirs, use.Dir)
	}
	return dirs
}

// useRank grows with how often and how lately a directory was used. To have been used a month later counts as much as
// to have had twice as many lines.
func useRank(use store.DirUse) float64 {
	const month = 30 * 24 * time.Hour
	return math.Log2(float64(use.Lines)) + float64(use.LastMs)/float64(month.Milliseconds())
}
