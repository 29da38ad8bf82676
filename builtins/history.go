package builtins

import (
	"fmt"
	"strings"
	"time"

	"copsh/interp"
	"copsh/interp/text"
)

// historyBuiltin is history, which lists the history, changes it, or reads or writes its file.
func historyBuiltin(sh *interp.Shell, args []string) int {
	flags, operands, ok := sh.ParseFlags(args, "acd:nprsw")
	if !ok {
		return statusUsage
	}
	if flags.Has('c') {
		sh.History.Clear()
	}
	const fileOptions = "anrw"
	fileOption := flags.Last(fileOptions)
	otherFileOptions := strings.ReplaceAll(fileOptions, string(fileOption), "")
	switch {
	case flags.Last(otherFileOptions) != 0:
		return sh.Errorf("history: cannot use more than one of -anrw")
	case flags.Has('c') && len(operands) == 0:
		return 0
	case flags.Has('s'):
		// The operands take the place of this command in the history.
		if len(operands) > 0 {
			sh.History.DropRunning()
			sh.AddHistory(strings.Join(operands, " "))
		}
		return 0
	case flags.Has('p'):
		return printExpansions(sh, operands)
	case flags.Has('d'):
		return deleteHistory(sh, flags.Value('d'))
	case fileOption != 0:
		return useHistoryFile(sh, fileOption, operands)
	}
	return listHistory(sh, operands)
}

// listHistory prints the history, or as many of its last entries as an operand says.
func listHistory(sh *interp.Shell, operands []string) int {
	count := sh.History.Len()
	if len(operands) > 0 {
		n, ok := parseInt(operands[0])
		if !ok {
			return sh.Errorf("history: %s: numeric argument required", operands[0])
		}
		// bash ignores the sign.
		count = max(n, -n, 0)
	}
	if len(operands) > 1 {
		return sh.Errorf("history: too many arguments")
	}
	sh.History.Reach(-max(count, 1))
	entries := sh.History.Entries
	var out strings.Builder
	timeFormat := sh.Get("HISTTIMEFORMAT")
	for i := max(len(entries)-count, 0); i < len(entries); i++ {
		when := formatEntryTime(sh, timeFormat, entries[i].Time)
		fmt.Fprintf(&out, "%5d  %s%s\n", sh.History.Number(i), when, entries[i].Line)
	}
	return sh.Print("history", out.String())
}

// formatEntryTime returns what $HISTTIMEFORMAT puts before an entry. An unknown time is 0, and is shown as "??".
func formatEntryTime(sh *interp.Shell, format string, seconds int64) string {
	switch {
	case format == "":
		return ""
	case seconds == 0:
		return "??"
	}
	return text.Strftime(format, sh.LocalTime(time.Unix(seconds, 0)))
}

// printExpansions is `history -p`, which prints what references such as !! stand for, and runs nothing.
func printExpansions(sh *interp.Shell, args []string) (status int) {
	if len(args) > 0 {
		sh.History.DropRunning()
	}
	for _, arg := range args {
		if line, _, err := sh.ExpandHistory("", arg); err != nil {
			status = sh.Errorf("history: %s: history expansion failed", arg)
		} else {
			sh.Print("history", line+"\n")
		}
	}
	return status
}

// deleteHistory is `history -d`, which deletes the entry at a position, or those of a range such as 3-5 or -3--1.
// A negative position counts from the end.
func deleteHistory(sh *interp.Shell, spec string) int {
	h := &sh.History
	from, to, isRange := cutRange(spec)
	if first, isNumber := parseInt(from); isNumber {
		h.Reach(first)
	}
	// indexOf reports a bad position, and then returns false.
	indexOf := func(position string) (int, bool) {
		n, isNumber := parseInt(position)
		if !isNumber {
			sh.Errorf("history: %s: history position out of range", spec)
			return 0, false
		}
		var index int
		switch {
		case n < 0:
			index = len(h.Entries) + n
		case n == 0 && isRange:
			// In a range, bash takes 0 for the first entry.
			index = 0
		default:
			index = h.Index(n)
		}
		if index < 0 || index >= len(h.Entries) {
			sh.Errorf("history: %s: history position out of range", position)
			return 0, false
		}
		return index, true
	}
	first, ok := indexOf(from)
	if !ok {
		return 1
	}
	last, ok := indexOf(to)
	if !ok || first > last {
		return 1
	}
	h.Forget(first, last+1)
	return 0
}

// cutRange splits a range at its dash. A dash at the very start is a sign. If there is no other, both ends are spec.
func cutRange(spec string) (from, to string, isRange bool) {
	for i := 1; i < len(spec); i++ {
		if spec[i] == '-' {
			return spec[:i], spec[i+1:], true
		}
	}
	return spec, spec, false
}

// useHistoryFile reads (-r, -n) or writes (-w, -a) the file that an operand names, or else $HISTFILE.
func useHistoryFile(sh *interp.Shell, letter byte, operands []string) int {
	path := sh.Get("HISTFILE")
	if len(operands) > 0 {
		path = operands[0]
		if sh.RefusePathIfRestricted("history", path) {
			return 1
		}
	}
	if path == "" {
		return sh.Errorf("history: no file is named, and HISTFILE is not set")
	}
	if letter == 'r' || letter == 'n' {
		// bash prints no error, and prompt hooks rely on that: they read the file even before it exists.
		err := sh.LoadHistory(path, letter == 'r')
		if err != nil {
			return 1
		}
		return 0
	}
	if err := sh.SaveHistory(path, letter == 'w'); err != nil {
		return sh.Errorf("history: %s: cannot create: %s", path, interp.ErrorText(err))
	}
	return 0
}
