// Package early starts the shell while the program's packages are still initialising. See package start.
package early

import (
	"os"

	"copsh/internal/sys/lateinit"
	"copsh/internal/sys/warmup"
	"copsh/shell"
)

func init() {
	lateinit.Pause(func() {
		warmup.GrowStack()
		os.Exit(shell.Main(os.Args, os.Environ()))
	})
}
