package builtins

import (
	"fmt"
	"strings"
	"time"

	"copsh/interp"
	"copsh/interp/text"
)

func historyBuiltin(sh *interp.Shell, args []string) int {
	flags, args, ok := sh.Flags(args, "acd:nprsw")
	if !ok {
		return misuse
	}
	if flags.Has('c') {
		sh.History.Clear()
	}
	switch letter := flags.Last("anrw"); {
	case letter != 0 && flags.Last(strings.ReplaceAll("anrw", string(letter), "")) != 0:
		return sh.Errorf("history: cannot use more than one of -anrw")
	case flags.Has('c') && len(args) == 0:
		return 0
	case flags.Has('s'):
		if len(args) > 0 {
			sh.History.DropRunning()
			sh.AddHistory(strings.Join(args, " "))
		}
		return 0
	case flags.Has('p'):
		return printExpansions(sh, args)
	case flags.Has('d'):
		return deleteHistory(sh, flags.Value('d'))
	case letter != 0 && len(args) > 0 && sh.RefusePathIfRestricted("history", args[0]):
		return 1
	case letter != 0:
		return useHistoryFile(sh, letter, append(args[:len(args):len(args)], sh.Get("HISTFILE"))[0])
	}
	return listHistory(sh, args)
}

func listHistory(sh *interp.Shell, args []string) int {
	entries := sh.History.Entries
	count := len(entries)
	if len(args) > 0 {
		var ok bool
		if count, ok = integer(args[0]); !ok {
			return sh.Errorf("history: %s: numeric argument required", args[0])
		}
	}
	if len(args) > 1 {
		return sh.Errorf("history: too many arguments")
	}
	var out strings.Builder
	format := sh.Get("HISTTIMEFORMAT")
	for i := max(len(entries)-max(count, -count, 0), 0); i < len(entries); i++ {
		when := ""
		if format != "" && entries[i].Time == 0 {
			when = "??"
		} else if format != "" {
			when = text.Strftime(format, sh.LocalTime(time.Unix(entries[i].Time, 0)))
		}
		fmt.Fprintf(&out, "%5d  %s%s\n", sh.History.Number(i), when, entries[i].Line)
	}
	return sh.Print("history", out.String())
}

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

// deleteHistory deletes the entry at a position, or those of a range. A negative position counts from the end.
func deleteHistory(sh *interp.Shell, spec string) int {
	h := &sh.History
	ends := []string{spec, spec}
	dash := strings.IndexByte(spec[min(len(spec), 1):], '-') + 1
	if dash > 0 {
		ends = []string{spec[:dash], spec[dash+1:]}
	}
	var indexes [2]int
	for i, end := range ends {
		n, isNumber := integer(end)
		switch {
		case !isNumber:
			return sh.Errorf("history: %s: history position out of range", spec)
		case n < 0:
			indexes[i] = len(h.Entries) + n
		case n > 0 || dash == 0:
			indexes[i] = h.Index(n)
		}
		if indexes[i] < 0 || indexes[i] >= len(h.Entries) {
			return sh.Errorf("history: %s: history position out of range", end)
		}
	}
	if indexes[0] > indexes[1] {
		return 1
	}
	h.Delete(indexes[0], indexes[1]+1)
	return 0
}

func useHistoryFile(sh *interp.Shell, letter byte, path string) int {
	if path == "" {
		return sh.Errorf("history: no file is named, and HISTFILE is not set")
	}
	if letter == 'r' || letter == 'n' {
		// Bash says nothing: a first start has no file yet, and prompt hooks read it all the same.
		if sh.LoadHistory(path, letter == 'r') != nil {
			return 1
		}
		return 0
	}
	if err := sh.SaveHistory(path, letter == 'w'); err != nil {
		return sh.Errorf("history: %s: cannot create: %s", path, interp.ErrorText(err))
	}
	return 0
}
