package builtins

import (
	"strings"

	"copsh/interp"
	"copsh/interp/text"
)

// echo prints its arguments. -n leaves out the newline, and -e and -E turn backslash escapes on and off.
func echo(sh *interp.Shell, args []string) int {
	args = args[1:]
	newline := true
	escapes := sh.EchoExpands()
	// With both xpg_echo and POSIX mode, even -n is printed as it stands.
	takesOptions := !escapes || !sh.Option("posix")
	for takesOptions && len(args) > 0 && isEchoOption(args[0]) {
		for _, letter := range args[0][1:] {
			if letter == 'n' {
				newline = false
			} else {
				escapes = letter == 'e'
			}
		}
		args = args[1:]
	}
	const usualSize = 128
	out := make([]byte, 0, usualSize)
	for i, arg := range args {
		if i > 0 {
			out = append(out, ' ')
		}
		if !escapes {
			out = append(out, arg...)
			continue
		}
		var stop bool
		out, stop = sh.Locale().Unescape(out, arg, text.Echo)
		if stop {
			// \c ends the output, with no newline.
			return sh.Write("echo", out)
		}
	}
	if newline {
		out = append(out, '\n')
	}
	return sh.Write("echo", out)
}

// isEchoOption reports whether an argument holds only options of echo. Any other, such as -- or -nx, is printed.
func isEchoOption(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && strings.Trim(arg[1:], "neE") == ""
}
