package copsh

import (
	"math"
	"strconv"

	"copsh/internal/copilot/live"
)

func printOutput(env Env, args []string) int {
	n, isValid := parseLineCount(args)
	// The shell is asked even after a mistake, so that it does not count this line at the next attempt.
	reprint, err := env.reprint(n)
	switch {
	case len(args) > 1:
		return env.misuse("output")
	case !isValid:
		printError(env.Shell, "output: N must be a number from 1 up, not "+strconv.Quote(args[0]))
		return env.misuse("output")
	case err != nil:
		printError(env.Shell, "output: "+err.Error())
		return 1
	}
	if reprint.PrintsSecrets {
		env.Copilot.MarkPrintsSecrets()
	}
	status := env.print(reprint.Text)
	if reprint.IsCut {
		printError(env.Shell, "output: the middle of this output was dropped, since only 1 MiB is kept")
	}
	return status
}

// parseLineCount returns the N of copsh output, or 0 if that is not valid.
func parseLineCount(args []string) (n int, isValid bool) {
	if len(args) == 0 {
		return 1, true
	}
	count, err := strconv.ParseUint(args[0], 10, 64)
	if len(args) > 1 || err != nil || count == 0 {
		return 0, false
	}
	return int(min(count, math.MaxInt32)), true
}

// reprint asks the interactive shell, which is in this process or has started it.
func (env Env) reprint(n int) (live.Reprint, error) {
	if env.Board != nil {
		return env.Board.Reprint(n, 0)
	}
	shell, err := live.Enclosing()
	if err != nil {
		return live.Reprint{}, err
	}
	return shell.Reprint(n)
}
