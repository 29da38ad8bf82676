package imports

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"copsh/internal/store"
)

// findZsh looks in the usual places, since zsh has no default for its history file, and only running the user's
// .zshrc would tell which that names.
func findZsh(env Env) Source {
	var paths []string
	for _, dir := range []string{env("ZDOTDIR"), env("HOME"), filepath.Join(env.configDir(), "zsh")} {
		for _, name := range []string{".zsh_history", ".histfile", ".zhistory"} {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	stateDir := env.baseDir("XDG_STATE_HOME", ".local/state")
	for _, dir := range []string{stateDir, env.dataDir(), env.baseDir("XDG_CACHE_HOME", ".cache")} {
		paths = append(paths, filepath.Join(dir, "zsh", "history"))
	}
	// $HISTFILE is bash's too, so it counts only if it is named after zsh.
	named := env("HISTFILE")
	if !strings.Contains(filepath.Base(named), "zsh") && filepath.Base(filepath.Dir(named)) != "zsh" {
		named = ""
	}
	return Source{Name: Zsh, Path: cmp.Or(lastWritten(named), lastWritten(paths...)), read: readZsh}
}

// readZsh reads a file in which a backslash at the end of a line joins the next one to it.
func readZsh(path string, yield func(store.Entry) bool) error {
	var record strings.Builder
	var sizeErr error
	err := readLines(path, func(number int, line string) bool {
		line, continues := strings.CutSuffix(line, `\`)
		record.WriteString(line)
		if record.Len() > maxEntryBytes {
			sizeErr = tooLong(number)
			return false
		}
		if continues {
			record.WriteByte('\n')
			return true
		}
		entry := parseZsh(record.String())
		record.Reset()
		return yield(entry)
	})
	err = cmp.Or(err, sizeErr)
	if err == nil && record.Len() > 0 {
		// The file ends in the middle of a command.
		yield(parseZsh(strings.TrimSuffix(record.String(), "\n")))
	}
	return err
}

// parseZsh reads one command, which with the option EXTENDED_HISTORY has the form ": START:SECONDS;COMMAND".
func parseZsh(record string) store.Entry {
	// zsh adds a space to a command that ends with a backslash and any spaces, to keep the next line apart.
	if strings.HasSuffix(strings.TrimRight(record, " "), `\`) {
		record = strings.TrimSuffix(record, " ")
	}
	record = unmetafy(record)
	header, command, hasCommand := strings.Cut(record, ";")
	times, hasHeader := strings.CutPrefix(header, ": ")
	startText, secondsText, _ := strings.Cut(times, ":")
	start, startErr := strconv.ParseUint(strings.TrimSpace(startText), 10, 32)
	seconds, secondsErr := strconv.ParseInt(secondsText, 10, 32)
	if !hasCommand || !hasHeader || startErr != nil || secondsErr != nil {
		// A backslash keeps a plain command that starts with a colon from being taken for a header.
		if strings.HasPrefix(record, `\:`) {
			record = record[1:]
		}
		return store.Entry{Line: record}
	}
	entry := store.Entry{Line: command, StartedMs: int64(start) * 1000}
	// With SHARE_HISTORY or INC_APPEND_HISTORY a command is written before it runs, so 0 says nothing.
	if seconds > 0 {
		entry.DurationMs = seconds * 1000
		entry.HasDuration = true
	}
	return entry
}

// unmetafy restores the bytes that zsh uses as tokens, many of which are parts of UTF-8 characters. It writes each as
// the byte 0x83, followed by the byte with its sixth bit flipped.
func unmetafy(text string) string {
	const (
		meta       = 0x83
		flippedBit = 0x20
	)
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == meta && i+1 < len(text) {
			i++
			c = text[i] ^ flippedBit
		}
		// No command of bash can hold a NUL.
		if c != 0 {
			plain = append(plain, c)
		}
	}
	return string(plain)
}
