//go:build lean

// Package start runs the shell. The lean build has no SDK whose initialisation it could put off.
package start

import (
	"os"

	_ "copsh/internal/sys/warmup" // It speeds the initialisation of the rest.
	"copsh/shell"
)

// Main serves as the main function, and never returns.
func Main() { os.Exit(shell.Main(os.Args, os.Environ())) }
