package imports

import (
	"cmp"
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"copsh/internal/store"
)

// findFish finds the history of the session that $fish_history names, or else the usual one.
func findFish(env Env) Source {
	dir := filepath.Join(env.dataDir(), "fish")
	named := lastWritten(filepath.Join(dir, env("fish_history")+"_history"))
	// Before version 2.3, fish kept its history with its settings.
	usual := lastWritten(filepath.Join(dir, "fish_history"), filepath.Join(env.configDir(), "fish", "fish_history"))
	return Source{Name: Fish, Path: cmp.Or(named, usual), read: readFish}
}

// readFish reads a file that only looks like YAML. An entry starts with "- cmd: " and the command, which is not quoted
// and has no escapes but \\ and \n. Below that are "when: " with the time, and "paths:" with those of its arguments,
// which say nothing of where it ran.
func readFish(path string, yield func(store.Entry) bool) error {
	unescape := strings.NewReplacer(`\\`, `\`, `\n`, "\n")
	var entry store.Entry
	hasEntry := false
	wanted := true
	err := readLines(path, func(_ int, line string) bool {
		if command, isCommand := strings.CutPrefix(line, "- cmd:"); isCommand {
			wanted = !hasEntry || yield(entry)
			entry = store.Entry{Line: unescape.Replace(strings.TrimPrefix(command, " "))}
			hasEntry = true
		} else if when, isTime := strings.CutPrefix(strings.TrimSpace(line), "when:"); isTime {
			// As in fish, a time that is not a number is an unknown one.
			if seconds, err := strconv.ParseUint(strings.TrimSpace(when), 10, 32); err == nil {
				entry.StartedMs = int64(seconds) * 1000
			}
		}
		return wanted
	})
	if err != nil || !wanted {
		return err
	}
	if !hasEntry {
		return errors.New(`no line starts with "- cmd:", so it is not in fish's format`)
	}
	yield(entry)
	return nil
}
