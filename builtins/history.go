package builtins

import (
	"fmt"
	"strings"

	"copsh/interp"
)

func history(sh *interp.Shell, args []string) int {
	flags, args, ok := sh.Flags(args, "acd:nprsw")
	switch {
	case !ok:
		return usage(sh, "history")
	case flags.Last("cdprw") != 0:
		sh.Errorf("history: -%c: not supported", flags.Last("cdprw"))
		return misuse
	case sh.History == nil || flags.Last("an") != 0:
		// Each line is stored as it is typed, which is what set-up files use -a and -n for.
		return 0
	case flags.Has('s'):
		sh.History.Add(strings.Join(args, " "))
		return 0
	}
	lines := sh.History.Lines()
	count := len(lines)
	if len(args) > 0 {
		if count, ok = integer(args[0]); !ok {
			return sh.Errorf("history: %s: numeric argument required", args[0])
		}
	}
	var out strings.Builder
	for i := max(len(lines)-count, 0); i < len(lines); i++ {
		fmt.Fprintf(&out, "%5d  %s\n", i+1, lines[i])
	}
	return sh.Print("history", out.String())
}
