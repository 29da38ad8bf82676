package interp

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"copsh/interp/history"
	"copsh/interp/match"
)

// UsualHistoryFile is what $HISTFILE starts as. It is bash's file, so only the history builtin writes to it.
const UsualHistoryFile = "~/.bash_history"

// RecordHistoryLine adds a line that is about to run to the history, unless the options or $HISTCONTROL and $HISTIGNORE
// leave it out.
func (sh *Shell) RecordHistoryLine(line string) {
	sh.History.Running = sh.opts[optHistory] && sh.AddHistory(line) && len(sh.History.Entries) > 0
}

// AddHistory adds a line to the history, and reports false if $HISTCONTROL or $HISTIGNORE leave it out.
func (sh *Shell) AddHistory(line string) bool {
	h, previous := &sh.History, ""
	if i := h.Back(len(h.Entries), 1); i >= 0 {
		previous = h.Entries[i].Line
	}
	switch control := sh.historyControl(); {
	case strings.TrimSpace(line) == "" || sh.historyIgnores(line, previous) || line == previous && slices.Contains(control, "ignoredups"):
		return false
	case slices.Contains(control, "erasedups"):
		h.Erase(line)
	}
	h.Unwritten++
	sh.AppendHistory(history.Entry{Line: line, Time: time.Now().Unix(), Fresh: true})
	return true
}

func (sh *Shell) historyControl() []string {
	return strings.Split(strings.ReplaceAll(sh.Get("HISTCONTROL"), "ignoreboth", "ignorespace:ignoredups"), ":")
}

func (sh *Shell) historyIgnores(line, previous string) bool {
	ignores := func(pattern string) bool {
		pattern = strings.NewReplacer(`\&`, `\&`, "\x00", ":", "&", string(match.Quote(nil, previous))).Replace(pattern)
		return sh.Matches(pattern, line)
	}
	patterns := strings.NewReplacer(`\:`, "\x00", "[:", "[\x00", ":]", "\x00]").Replace(sh.Get("HISTIGNORE"))
	return strings.HasPrefix(line, " ") && slices.Contains(sh.historyControl(), "ignorespace") ||
		slices.ContainsFunc(strings.Split(patterns, ":"), ignores)
}

// SavesHistory reports whether $HISTFILE leads anywhere.
func (sh *Shell) SavesHistory() bool {
	return sh.Get("HISTFILE") != "" && sh.Get("HISTFILE") != os.DevNull
}

// IsPrivate reports whether the user has said, in one of bash's ways, that a line is not to be kept.
func (sh *Shell) IsPrivate(line string) bool {
	return sh.historyIgnores(line, "") || sh.Interactive() && (!sh.SavesHistory() || !sh.opts[optHistory])
}

// AppendHistory adds entries as they are, within $HISTSIZE.
func (sh *Shell) AppendHistory(entries ...history.Entry) {
	sh.History.Entries = append(sh.History.Entries, entries...)
	if size, limited := sh.LimitVariable("HISTSIZE"); limited {
		sh.History.Trim(size)
	}
}

// resizeHistory applies a new $HISTSIZE. If entries go, bash numbers the first that stays by how many went.
func (sh *Shell) resizeHistory() {
	size, limited := sh.LimitVariable("HISTSIZE")
	if extra := len(sh.History.Entries) - size; limited && extra > 0 {
		sh.History.Trim(size)
		sh.History.Dropped = extra - 1
	}
}

// LimitVariable returns the value of a variable such as $HISTSIZE, where all but a count mean no limit.
func (sh *Shell) LimitVariable(name string) (n int, limited bool) {
	n, err := strconv.Atoi(strings.TrimSpace(sh.Get(name)))
	return n, err == nil && n >= 0
}

// historyNumber is the number of the running line, or else of the next.
func (sh *Shell) historyNumber() int { return sh.History.Number(sh.History.Past()) }

func (sh *Shell) stampsHistory() bool {
	_, set := sh.Lookup("HISTTIMEFORMAT")
	return set
}

// ReadHistoryFile returns the entries of a history file.
func (sh *Shell) ReadHistoryFile(path string) ([]history.Entry, error) {
	content, err := sh.readFile(path)
	if err != nil {
		return nil, err
	}
	return history.Parse(string(content), sh.stampsHistory()), nil
}

// LoadHistory adds the entries of a file to the history: all of them, or those that it has not seen.
func (sh *Shell) LoadHistory(path string, all bool) error {
	entries, err := sh.ReadHistoryFile(path)
	if err != nil {
		return err
	}
	seen := min(sh.History.InFile, len(entries))
	if sh.History.InFile = len(entries); !all {
		entries = entries[seen:]
	}
	sh.History.Running = sh.History.Running && len(entries) == 0
	sh.AppendHistory(entries...)
	return nil
}

// SaveHistory writes the whole history to a file, or appends this shell's lines that have not been appended yet.
func (sh *Shell) SaveHistory(path string, all bool) error {
	h := &sh.History
	if all {
		return sh.writeHistory(path, unix.O_TRUNC, history.Format(h.Entries, sh.stampsHistory()))
	}
	if h.Unwritten == 0 {
		return nil
	}
	own := slices.DeleteFunc(slices.Clone(h.Entries[max(h.Back(len(h.Entries), h.Unwritten), 0):]), func(e history.Entry) bool { return e.Foreign })
	if err := sh.writeHistory(path, unix.O_APPEND, history.Format(own, sh.stampsHistory())); err != nil {
		return err
	}
	h.InFile, h.Unwritten = h.InFile+len(own), 0
	return nil
}

func (sh *Shell) writeHistory(path string, mode int, content []byte) error {
	defer sh.SetUmask(sh.proc.Umask)
	sh.proc.Umask |= 0o077
	f, err := sh.open(path, unix.O_WRONLY|unix.O_CREAT|mode)
	if err != nil {
		return err
	}
	defer f.Release()
	return sh.proc.Write(f, content)
}

// OwnHistoryFile returns $HISTFILE if it names another than the usual one. The shell keeps such a file as bash does.
func (sh *Shell) OwnHistoryFile() string {
	if path := sh.Get("HISTFILE"); path != sh.bashHistory && path != sh.ExpandTilde(UsualHistoryFile) && path != "/dev/null" {
		return path
	}
	return ""
}

// shortenHistoryFile applies $HISTFILESIZE.
func (sh *Shell) shortenHistoryFile() error {
	path := sh.OwnHistoryFile()
	size, limited := sh.LimitVariable("HISTFILESIZE")
	if !limited || sh.fileKind(path) != unix.S_IFREG {
		return nil
	}
	entries, err := sh.ReadHistoryFile(path)
	if err != nil || len(entries) <= size {
		return err
	}
	return sh.writeHistory(path, unix.O_TRUNC, history.Format(entries[len(entries)-size:], true))
}

// leaveHistory writes the user's own history file as an interactive shell ends, or a script that has the history on.
func (sh *Shell) leaveHistory() {
	h, path := &sh.History, sh.OwnHistoryFile()
	isScript := !sh.interactive && sh.level == 0 && sh.opts[optHistory]
	if !sh.Interactive() && !isScript || path == "" || h.Unwritten == 0 {
		return
	}
	all := h.Unwritten > len(h.Entries) && !sh.Option("histappend")
	if err := errors.Join(sh.SaveHistory(path, all), sh.shortenHistoryFile()); err != nil {
		sh.Errorf("%s: cannot save the history: %s", path, ErrorText(err))
	}
}
