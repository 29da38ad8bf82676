package shell

import (
	"copsh/builtins"
	"copsh/interp"
)

// MainWithFault is Main with one more builtin, which panics as a fault of copsh's own would.
func MainWithFault(args, environ []string) int {
	regular := builtins.All()
	regular["go-wrong"] = func(*interp.Shell, []string) int { panic("a fault") }
	return mainWith(regular, args, environ)
}
