package builtins

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"copsh/interp"
	"copsh/interp/history"
)

// fc lists lines of the history (-l), runs one again (-s), or lets the user edit some and then runs them.
func fc(sh *interp.Shell, args []string) int {
	flags, operands, ok := sh.ParseFlags(endOptionsAtNegativeNumber(args), "e:lnrs")
	h := &sh.History
	reachOperands(h, operands)
	listing := flags.Has('l')
	switch {
	case !ok:
		return statusUsage
	case flags.Has('s') || flags.Value('e') == "-":
		return runAgain(sh, operands)
	case len(h.Entries) == 0:
		return 0
	case !listing && slices.Contains(operands, "-0"):
		return sh.Errorf("fc: history specification out of range")
	case !listing && h.CountBeforeRunning() == 0:
		return 0
	}
	first, last := findRange(h, operands, listing)
	if first < 0 || last < 0 {
		return sh.Errorf("fc: no command found")
	}
	var lines []string
	for i := min(first, last); i <= max(first, last); i++ {
		line := h.Entries[i].Line
		switch {
		case !listing:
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
	if listing {
		return printLines(sh, "fc", lines)
	}
	editor := cmp.Or(flags.Value('e'), sh.Get("FCEDIT"), sh.Get("EDITOR"))
	edited, ok := sh.EditText(editor, strings.Join(lines, "\n"))
	if !ok {
		return 1
	}
	// The edited commands take the place of fc in the history.
	h.DropRunning()
	return sh.RunEdited(edited)
}

// endOptionsAtNegativeNumber inserts "--" before a negative number that would be read as an option, as in `fc -l -5`.
func endOptionsAtNegativeNumber(args []string) []string {
	i := slices.IndexFunc(args, func(arg string) bool {
		n, _ := parseInt(arg)
		return n < 0 || arg == "-0"
	})
	if i <= 0 {
		return args
	}
	followsOption := strings.HasPrefix(args[i-1], "-") && args[i-1] != "--"
	followsEditor := i >= 2 && args[i-2] == "-e"
	if i == 1 || followsOption || followsEditor {
		return slices.Concat(args[:i], []string{"--"}, args[i:])
	}
	return args
}

// reachOperands loads the older entries if an operand names one of them.
func reachOperands(h *history.List, operands []string) {
	for _, operand := range operands {
		position, isNumber := parseInt(operand)
		switch {
		case isNumber && position != 0:
			h.Reach(position)
		case !isNumber && !strings.Contains(operand, "=") && h.FindPrefix(h.CountBeforeRunning(), operand) < 0:
			h.LoadAll()
		}
	}
}

// findRange returns the indices of the entries that up to two operands name, with -1 for one that is not found.
// By default a listing shows the last 16 lines, and the editor gets the last one.
func findRange(h *history.List, operands []string, listing bool) (first, last int) {
	const listedByDefault = 16
	switch {
	case len(operands) > 0:
		first = findEntry(h, operands[0], 0)
	case listing:
		first = max(h.CountBeforeRunning()-listedByDefault, 0)
	default:
		first = max(h.FindNthLast(h.CountBeforeRunning(), 1), 0)
	}
	latest := max(h.CountBeforeRunning()-1, 0)
	switch {
	case len(operands) > 1:
		return first, findEntry(h, operands[1], latest)
	case listing:
		return first, max(first, latest)
	}
	return first, first
}

// findEntry returns the index of the entry that an operand names, or -1. The operand is the entry's number, a negative
// count from the end, or the start of its line. A number that no entry has gives outOfRange. As in bash, so does the
// number of the latest entry.
func findEntry(h *history.List, operand string, outOfRange int) int {
	n, isNumber := parseInt(operand)
	switch {
	case !isNumber:
		return h.FindPrefix(h.CountBeforeRunning(), operand)
	case operand == "-0":
		// This is the line of fc itself.
		return len(h.Entries) - 1
	case n <= 0:
		linesBack := max(-n, 1)
		return max(h.FindNthLast(h.CountBeforeRunning(), linesBack), 0)
	}
	index := h.Index(n)
	if index < 0 || index >= h.CountBeforeRunning()-1 {
		return outOfRange
	}
	return index
}

// runAgain is `fc -s [old=new...] [command]`, which runs an earlier line after replacing text in it.
func runAgain(sh *interp.Shell, operands []string) int {
	h := &sh.History
	replacements := operands
	index := h.FindNthLast(h.CountBeforeRunning(), 1)
	namesEntry := func(operand string) bool { return !strings.Contains(operand, "=") }
	if at := slices.IndexFunc(operands, namesEntry); at >= 0 {
		replacements = operands[:at]
		index = findEntry(h, operands[at], h.CountBeforeRunning()-1)
	}
	if index < 0 || index >= h.CountBeforeRunning() || slices.Contains(operands, "-0") {
		return sh.Errorf("fc: no command found")
	}
	line := h.Entries[index].Line
	for _, replacement := range replacements {
		if from, to, _ := strings.Cut(replacement, "="); from != "" {
			line = strings.ReplaceAll(line, from, to)
		}
	}
	// The command takes the place of fc in the history.
	h.DropRunning()
	sh.PrintStderr(line + "\n")
	sh.RecordHistoryLine(line)
	return sh.Eval(line)
}
