package interp

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"copsh/interp/history"
)

// DefaultHistoryFile is what $HISTFILE starts as. It is bash's file, so only the history builtin writes to it.
const DefaultHistoryFile = "~/.bash_history"

// SavesHistory reports whether $HISTFILE names a file, other than /dev/null.
func (sh *Shell) SavesHistory() bool {
	path := sh.Get("HISTFILE")
	return path != "" && path != os.DevNull
}

// historyHasTimes reports whether history files have a line such as #1700000000 before each entry.
func historyHasTimes(sh *Shell) bool {
	_, set := sh.Lookup("HISTTIMEFORMAT")
	return set
}

// ReadHistoryFile returns the entries of a history file.
func (sh *Shell) ReadHistoryFile(path string) ([]history.Entry, error) {
	content, err := sh.readFile(path)
	if err != nil {
		return nil, err
	}
	return history.Parse(string(content), historyHasTimes(sh)), nil
}

// LoadHistory adds the entries of a file to the history: all of them, as `history -r` does, or only those that it has
// not read yet, as `history -n` does.
func (sh *Shell) LoadHistory(path string, all bool) error {
	entries, err := sh.ReadHistoryFile(path)
	if err != nil {
		return err
	}
	alreadyRead := min(sh.History.InFile, len(entries))
	sh.History.InFile = len(entries)
	if !all {
		entries = entries[alreadyRead:]
	}
	if len(entries) > 0 {
		// The running line is no longer the last entry.
		sh.History.Running = false
	}
	sh.AppendHistory(entries...)
	return nil
}

// SaveHistory writes the whole history to a file, as `history -w` does, or else appends this shell's new lines, as
// `history -a` does.
func (sh *Shell) SaveHistory(path string, all bool) error {
	h := &sh.History
	if all {
		h.LoadAll()
		return writeHistoryFile(sh, path, unix.O_TRUNC, history.Format(h.Entries, historyHasTimes(sh)))
	}
	if h.Unwritten == 0 {
		return nil
	}
	firstUnwritten := max(h.FindNthLast(len(h.Entries), h.Unwritten), 0)
	var own []history.Entry
	for _, entry := range h.Entries[firstUnwritten:] {
		if !entry.Foreign {
			own = append(own, entry)
		}
	}
	if err := writeHistoryFile(sh, path, unix.O_APPEND, history.Format(own, historyHasTimes(sh))); err != nil {
		return err
	}
	h.InFile += len(own)
	h.Unwritten = 0
	return nil
}

// writeHistoryFile writes with O_TRUNC or O_APPEND. If it creates the file, only the user can read it.
func writeHistoryFile(sh *Shell, path string, mode int, content []byte) error {
	defer sh.SetUmask(sh.proc.Umask)
	sh.proc.Umask |= 0o077
	f, err := sh.open(path, unix.O_WRONLY|unix.O_CREAT|mode)
	if err != nil {
		return err
	}
	defer f.Release()
	return sh.proc.Write(f, content)
}

// CustomHistoryFile returns $HISTFILE if the user has chosen a file other than [DefaultHistoryFile], and otherwise "".
// The shell writes and shortens such a file as bash does.
func (sh *Shell) CustomHistoryFile() string {
	path := sh.Get("HISTFILE")
	// $HOME may have changed since the shell started, so both the old and the new home count.
	isUsual := path == sh.usualHistoryPath || path == sh.ExpandTilde(DefaultHistoryFile)
	if isUsual || path == os.DevNull {
		return ""
	}
	return path
}

// shortenHistoryFile cuts the user's own history file down to its last $HISTFILESIZE entries.
func (sh *Shell) shortenHistoryFile() error {
	path := sh.CustomHistoryFile()
	size, limited := sh.LimitVariable("HISTFILESIZE")
	if !limited || sh.fileKind(path) != unix.S_IFREG {
		return nil
	}
	entries, err := sh.ReadHistoryFile(path)
	if err != nil || len(entries) <= size {
		return err
	}
	kept := entries[len(entries)-size:]
	return writeHistoryFile(sh, path, unix.O_TRUNC, history.Format(kept, true))
}

// saveHistoryOnExit saves the history to the user's own history file at the end of an interactive shell, or of a script
// that has run `set -o history`.
func (sh *Shell) saveHistoryOnExit() {
	h := &sh.History
	path := sh.CustomHistoryFile()
	isScriptWithHistory := !sh.interactive && sh.subshellLevel == 0 && sh.opts[optHistory]
	keepsHistory := sh.Interactive() || isScriptWithHistory
	if !keepsHistory || path == "" || h.Unwritten == 0 {
		return
	}
	// Even without histappend, bash only overwrites the file if some new lines have already left the history.
	overwrite := h.Unwritten > len(h.Entries) && !sh.Option("histappend")
	saveErr := sh.SaveHistory(path, overwrite)
	shortenErr := sh.shortenHistoryFile()
	if err := errors.Join(saveErr, shortenErr); err != nil {
		sh.Errorf("%s: cannot save the history: %s", path, ErrorText(err))
	}
}
