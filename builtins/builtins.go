// Package builtins holds the regular builtins, such as cd, read and printf, with a file for each family. Those that are
// part of the language, such as eval and declare, are in package interp, whose introduction says how to add one.
//
// Each is a function that takes the shell and its arguments, and returns an exit status. Their output, messages and
// statuses are those of bash 5.2, because scripts depend on them. Start with [All], and then read alias.go.
package builtins

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"copsh/interp"
)

// All returns the regular builtins by name.
func All() map[string]interp.Builtin {
	return map[string]interp.Builtin{
		"[":         test,
		"alias":     alias,
		"bg":        fgOrBg,
		"cd":        cd,
		"compgen":   compgen,
		"complete":  complete,
		"compopt":   compopt,
		"dirs":      dirs,
		"disown":    disown,
		"echo":      echo,
		"enable":    enable,
		"false":     falseBuiltin,
		"fc":        fc,
		"fg":        fgOrBg,
		"getopts":   getopts,
		"hash":      hash,
		"help":      help,
		"history":   historyBuiltin,
		"jobs":      jobs,
		"kill":      kill,
		"mapfile":   mapfile,
		"popd":      popd,
		"printf":    printf,
		"pushd":     pushd,
		"pwd":       pwd,
		"read":      read,
		"readarray": mapfile,
		"suspend":   suspend,
		"test":      test,
		"true":      trueBuiltin,
		"ulimit":    ulimit,
		"umask":     umask,
		"unalias":   unalias,
		"wait":      wait,
	}
}

func trueBuiltin(*interp.Shell, []string) int  { return 0 }
func falseBuiltin(*interp.Shell, []string) int { return 1 }

// statusUsage is the status of a builtin that was called wrongly.
const statusUsage = 2

// parseInt reads a decimal number as builtins do, with blanks allowed around it.
func parseInt(s string) (int, bool) {
	n, err := strconv.Atoi(strings.Trim(s, " \t\n"))
	return n, err == nil
}

// parseCount reads the argument of an option that takes a number from 0 up. For a bad one it prints an error such as
// "read: x: invalid number", whose last words are what, and returns false.
func parseCount(sh *interp.Shell, builtin, value, what string) (int, bool) {
	n, ok := parseInt(value)
	if !ok || n < 0 {
		sh.Errorf("%s: %s: invalid %s", builtin, value, what)
		return 0, false
	}
	return n, true
}

// firstByte returns the first byte of s, or 0 if s is empty, as s[0] does in C.
func firstByte(s string) byte {
	if s == "" {
		return 0
	}
	return s[0]
}

// cutLeading splits s after the characters of a set that it starts with.
func cutLeading(s, set string) (leading, rest string) {
	rest = strings.TrimLeft(s, set)
	return s[:len(s)-len(rest)], rest
}

// printLines prints each line with a newline, in one write.
func printLines(sh *interp.Shell, builtin string, lines []string) int {
	if len(lines) == 0 {
		return 0
	}
	return sh.Print(builtin, strings.Join(lines, "\n")+"\n")
}

// sortedNames returns the keys of one of the shell's tables.
func sortedNames(sh *interp.Shell, t interp.Table) []string {
	return slices.Sorted(maps.Keys(sh.Table(t)))
}

// removeNames deletes entries from one of the shell's tables. It reports those that are missing, and then returns 1.
func removeNames(sh *interp.Shell, builtin string, t interp.Table, names []string) (status int) {
	for _, name := range names {
		if _, known := sh.Table(t)[name]; !known {
			status = sh.Errorf("%s: %s: not found", builtin, name)
		}
		delete(sh.EditTable(t), name)
	}
	return status
}
