package host

import (
	"copsh/internal/secret/printing"
	"copsh/interp"
)

// WatchForSecrets has a shell call found just before a command of a typed line prints secrets where they may be seen.
// Each subshell calls it on its own goroutine.
func WatchForSecrets(sh *interp.Shell, found func(*interp.Shell)) {
	sh.SetObserver(func(sh *interp.Shell, args []string) {
		if printing.Command(args, startingCommand{sh: sh}) && sh.OutputMayBeShown() {
			found(sh)
		}
	})
}

// startingCommand is the command that a shell is about to start, as a [printing.Surroundings].
type startingCommand struct{ sh *interp.Shell }

func (c startingCommand) Dir() string { return c.sh.Dir(false) }

func (c startingCommand) InputPath() string { return c.sh.InputPath() }

func (c startingCommand) Source() string { return c.sh.CommandSource() }

func (c startingCommand) Variable(name string) string { return c.sh.Get(name) }

func (s shell) MarkPrintsSecrets() { s.sh.MarkLine() }

func (s shell) LinePrintsSecrets() bool { return s.sh.LineIsMarked() }
