package builtins

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"copsh/interp"
	"copsh/interp/history"
)

// listedByDefault is how many lines fc -l shows.
const listedByDefault = 16

func fc(sh *interp.Shell, args []string) int {
	// A negative number ends the options.
	if i := slices.IndexFunc(args, func(arg string) bool { n, _ := integer(arg); return n < 0 || arg == "-0" }); i > 0 &&
		(i == 1 || strings.HasPrefix(args[i-1], "-") && args[i-1] != "--" || args[i-2] == "-e") {
		args = slices.Concat(args[:i], []string{"--"}, args[i:])
	}
	flags, operands, ok := sh.Flags(args, "e:lnrs")
	h := &sh.History
	switch {
	case !ok:
		return misuse
	case flags.Has('s') || flags.Value('e') == "-":
		return repeat(sh, operands)
	case len(h.Entries) == 0:
		return 0
	case !flags.Has('l') && slices.Contains(operands, "-0"):
		return sh.Errorf("fc: history specification out of range")
	}
	latest := max(h.Past()-1, 0)
	first, last := max(h.Back(h.Past(), 1), 0), latest
	if flags.Has('l') {
		first = max(h.Past()-listedByDefault, 0)
	}
	if len(operands) > 0 {
		first = findEntry(h, operands[0], 0)
	}
	switch {
	case len(operands) > 1:
		last = findEntry(h, operands[1], latest)
	case !flags.Has('l') || first > last:
		last = first
	}
	if h.Past() == 0 && !flags.Has('l') {
		return 0
	}
	if first < 0 || last < 0 {
		return sh.Errorf("fc: no command found")
	}
	var lines []string
	for i := min(first, last); i <= max(first, last); i++ {
		switch line := h.Entries[i].Line; {
		case !flags.Has('l'):
			lines = append(lines, line)
		case flags.Has('n'):
			lines = append(lines, "\t "+line)
		default:
			lines = append(lines, strconv.Itoa(h.Number(i))+"\t "+line)
		}
	}
	if flags.Has('r') || first > last {
		slices.Reverse(lines)
	}
	if flags.Has('l') {
		return printLines(sh, "fc", lines)
	}
	edited, ok := sh.EditText(cmp.Or(flags.Value('e'), sh.Get("FCEDIT"), sh.Get("EDITOR")), strings.Join(lines, "\n"))
	if !ok {
		return 1
	}
	h.DropRunning()
	return sh.RunEdited(edited)
}

// findEntry returns the index that a number or the start of a line names, or -1. A number that no entry has
// gives beyond, and to bash so does that of the latest.
func findEntry(h *history.List, spec string, beyond int) int {
	switch n, isNumber := integer(spec); {
	case !isNumber:
		return h.Starting(h.Past(), spec)
	case spec == "-0":
		return len(h.Entries) - 1
	case n <= 0:
		return max(h.Back(h.Past(), max(-n, 1)), 0)
	case h.Index(n) < 0 || h.Index(n) >= h.Past()-1:
		return beyond
	default:
		return h.Index(n)
	}
}

// repeat is fc -s.
func repeat(sh *interp.Shell, operands []string) int {
	h := &sh.History
	changes := operands
	i := h.Back(h.Past(), 1)
	if at := slices.IndexFunc(operands, func(s string) bool { return !strings.Contains(s, "=") }); at >= 0 {
		changes, i = operands[:at], findEntry(h, operands[at], h.Past()-1)
	}
	if i < 0 || i >= h.Past() || slices.Contains(operands, "-0") {
		return sh.Errorf("fc: no command found")
	}
	line := h.Entries[i].Line
	for _, change := range changes {
		if old, replacement, _ := strings.Cut(change, "="); old != "" {
			line = strings.ReplaceAll(line, old, replacement)
		}
	}
	// The command takes the place of fc in the history.
	h.DropRunning()
	sh.PrintStderr(line + "\n")
	sh.RecordHistoryLine(line)
	return sh.Eval(line)
}
