package history

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode"
	"unicode/utf8"

	"copsh/internal/copilot/edit"
	"copsh/internal/store"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// statusNotFound is the status of a line whose command does not exist, which is never worth suggesting.
const statusNotFound = 127

// suggester finds the best line that continues a prefix. It has copies of what it needs of the shell.
type suggester struct {
	prefix            string
	dir, home, cdPath string
	store             *store.Store // may be nil
	listed            *listOnly
	forgotten         []string // lines that the store has yet to remove

	meant []record                 // the fixes that continue the prefix, the latest first
	slips map[string][]store.Entry // what slipsOf has found
}

// Suggest returns the search for a longer line that starts with prefix, whose result is "" if there is none. It may
// be slow, and any goroutine may run it. It is nil if a shorter prefix has had none at this prompt.
//
// A line that was run in this directory is preferred to one from elsewhere in its project, and that to any other.
// Among those, one that has worked is preferred to one that has failed, and then the latest.
func (j *Journal) Suggest(prefix string) func(context.Context) string {
	s := &suggester{
		prefix: prefix, dir: j.sh.Dir(false), home: j.sh.Get("HOME"), cdPath: j.sh.Get("CDPATH"),
		store: j.store, listed: j.onlyInList(), forgotten: slices.Clone(j.forgotten),
		slips: map[string][]store.Entry{},
	}
	missed := j.missed
	if start := missed.Load(); start != nil && continues(prefix, *start) {
		return nil
	}
	return func(ctx context.Context) string {
		line := s.run(ctx)
		if line == "" && ctx.Err() == nil {
			missed.Store(&prefix)
		}
		return line
	}
}

func (s *suggester) run(ctx context.Context) string {
	s.meant = s.fixes()
	// Looking everywhere comes first, since that often settles it.
	anywhere := s.best(ctx, store.Query{})
	if anywhere.Line == "" || anywhere.Dir == s.dir && !hasFailed(anywhere) {
		return anywhere.Line
	}
	if here := s.best(ctx, store.Query{Dir: s.dir}); here.Line != "" {
		return here.Line
	}
	project := store.Query{Dir: edit.RootAsEntered(s.dir, s.home), Below: true}
	return cmp.Or(s.best(ctx, project).Line, anywhere.Line)
}

// best returns the latest suitable entry of a place that has not failed, or else the latest that has.
func (s *suggester) best(ctx context.Context, place store.Query) (best store.Entry) {
	// A success that lies behind so many failures is not what the user is at now.
	const maxFailures = 100
	entries := slices.Values([]store.Entry{})
	if s.store != nil {
		entries = untilFailure(s.store.Continuations(ctx, s.prefix, place))
	}
	entries = s.listed.mergedInto(entries, place, s.prefix)
	isInPlace := place.Matcher()
	failures := 0
	for e := range merged(s.meant, func(fix record) bool { return isInPlace(fix.Entry) }, entries) {
		switch {
		case ctx.Err() != nil || failures == maxFailures:
			return best
		case best.Line != "" && hasFailed(e):
			failures++
		case !s.isSuitable(e):
			continue
		case hasFailed(e):
			best = e
		default:
			return e
		}
	}
	return best
}

// hasFailed is false for a line that Ctrl-C or Ctrl-Z has ended, as they end a server, or that a pager has cut short.
func hasFailed(e store.Entry) bool {
	const bySignal = 128
	switch syscall.Signal(e.Status - bySignal) {
	case syscall.SIGINT, syscall.SIGTSTP, syscall.SIGPIPE:
		return false
	}
	return e.Status != 0
}

func (s *suggester) isSuitable(e store.Entry) bool {
	canBeShown := utf8.ValidString(e.Line) && !strings.ContainsFunc(e.Line, unicode.IsControl)
	if e.Status == statusNotFound || !canBeShown || slices.Contains(s.forgotten, e.Line) {
		return false
	}
	return !s.entersMissingDir(e.Line) && !s.isSlip(e)
}

// entersMissingDir reports whether a line starts with a cd that would fail from here. It is false where only the
// shell could tell, as for `cd "$DIR"`.
func (s *suggester) entersMissingDir(line string) bool {
	if !strings.HasPrefix(line, "cd ") && !strings.HasPrefix(line, "pushd ") {
		return false
	}
	first, _, _ := strings.Cut(line, "&&")
	first, _, _ = strings.Cut(first, ";")
	words := cmdline.Words(strings.Replace(first, " ~/", " "+cmdline.Join(s.home)+"/", 1))
	if len(words) < 2 {
		return false
	}
	target := words[len(words)-1]
	if strings.IndexAny(target, "-+") == 0 || strings.ContainsAny(target, "*?[") {
		return false
	}
	here := workdir.Dir(s.dir)
	hasTarget := func(base string) bool { return here.In(base).IsDir(target) }
	return !here.IsDir(target) && !slices.ContainsFunc(filepath.SplitList(s.cdPath), hasTarget)
}
