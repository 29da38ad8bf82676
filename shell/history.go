package shell

import (
	"slices"
	"strings"
	"time"

	"copsh/internal/config"
	"copsh/internal/store"
	"copsh/interp"
)

// recalled is how many stored lines a new shell starts with.
const recalled = 10000

// history is the lines that were typed. If the store fails, it goes on in memory.
type history struct {
	sh     *interp.Shell
	warn   func(error)
	store  *store.Store
	opened bool
	lines  []string
}

// Lines opens the store at first use, when the start-up files have had their say on where it is.
func (h *history) Lines() []string {
	if !h.opened {
		var err error
		if h.store, err = store.Open(config.StateDir(h.sh.Get)); err == nil {
			h.lines, err = h.store.Recent(recalled)
		}
		h.opened = true
		h.check(err)
	}
	return h.lines
}

func (h *history) check(err error) {
	if err != nil {
		h.warn(err)
		h.close()
	}
}

func (h *history) close() {
	if h.store != nil {
		_ = h.store.Close() // each line has been committed
		h.store = nil
	}
}

func (h *history) Add(line string) { h.start(line) }

// start records a line that is about to run, and returns the function that records how it ended.
func (h *history) start(line string) (finished func(status int)) {
	if h.ignores(line) {
		return func(int) {}
	}
	h.lines = append(h.Lines(), line)
	started := time.Now()
	var id int64
	if h.store != nil {
		var err error
		id, err = h.store.Add(line, h.sh.Dir(false), started)
		h.check(err)
	}
	return func(status int) {
		if h.store != nil {
			h.check(h.store.Finish(id, status, time.Since(started)))
		}
	}
}

// ignores applies set +o history, $HISTCONTROL and $HISTIGNORE.
func (h *history) ignores(line string) bool {
	control := strings.Split(h.sh.Get("HISTCONTROL"), ":")
	wants := func(what string) bool {
		return slices.Contains(control, what) || slices.Contains(control, "ignoreboth")
	}
	lines := h.Lines()
	return !h.sh.Option("history") || wants("ignorespace") && strings.HasPrefix(line, " ") ||
		wants("ignoredups") && len(lines) > 0 && lines[len(lines)-1] == line ||
		slices.ContainsFunc(strings.Split(h.sh.Get("HISTIGNORE"), ":"), func(pattern string) bool { return h.sh.Matches(pattern, line) })
}
