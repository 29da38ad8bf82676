package copsh

import (
	"errors"

	"copsh/internal/copilot/edit"
)

// ApplyFlag is the one subcommand that is spelt as an option. A file with a subcommand's name is run as a script, and a
// fix must never run a project's file in the place of an edit.
const ApplyFlag = edit.Flag

func apply(env Env, args []string) int {
	err := env.Copilot.Apply(args)
	if errors.Is(err, edit.ErrBadArgs) {
		return env.misuse(ApplyFlag)
	}
	if err != nil {
		return env.reportError(err)
	}
	return 0
}
