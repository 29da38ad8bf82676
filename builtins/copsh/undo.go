package copsh

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"

	"copsh/internal/copilot"
	"copsh/internal/copilot/checkpoint"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
)

func undo(env Env, args []string) int {
	flags := env.newFlags("undo")
	yes := flags.Bool("yes", false, "")
	lists := flags.Bool("list", false, "")
	clears := flags.Bool("clear", false, "")
	operands, ok := parseAnywhere(flags, args, 1)
	if !ok {
		return statusMisuse
	}
	n, isValid := parseLineCount(operands)
	switch {
	case !isValid:
		printError(env.Shell, "undo: N must be a number from 1 up, not "+strconv.Quote(operands[0]))
		return env.misuse("undo")
	case *clears && (*lists || len(operands) > 0):
		return env.misuse("undo")
	case *clears:
		if err := env.Copilot.ClearCheckpoints(); err != nil {
			return env.undoError(err)
		}
		return env.print("Every checkpoint is forgotten.\n")
	case *lists && len(operands) == 0:
		return env.listCheckpoints()
	}

	chosen, err := env.nthCheckpoint(n)
	if err != nil {
		return env.undoError(err)
	}
	if *lists {
		return env.showCheckpoint(chosen)
	}
	return env.restore(chosen, *yes)
}

func (env Env) undoError(err error) int { return env.reportError(fmt.Errorf("undo: %w", err)) }

func (env Env) checkpoints(limit int) ([]checkpoint.Checkpoint, error) {
	var outputs []os.FileInfo
	for _, name := range []string{"/dev/stdout", "/dev/stderr"} {
		if info, err := os.Stat(env.Shell.Path(name)); err == nil {
			outputs = append(outputs, info)
		}
	}
	return env.Copilot.Checkpoints(limit, env.Shell.LineTag(), outputs)
}

func (env Env) nthCheckpoint(n int) (checkpoint.Checkpoint, error) {
	list, err := env.checkpoints(n)
	switch {
	case err != nil:
	case len(list) == 0 && !env.Copilot.Settings().Undo:
		err = errors.New("there is nothing to undo, since the setting undo is off")
	case len(list) == 0:
		err = errors.New("there is nothing to undo; only files are saved, so copsh cannot undo a commit or a push")
	case len(list) < n:
		err = fmt.Errorf("there is no checkpoint %d; the oldest is %d", n, len(list))
	default:
		return list[n-1], nil
	}
	return checkpoint.Checkpoint{}, err
}

func (env Env) listCheckpoints() int {
	list, err := env.checkpoints(math.MaxInt)
	if err != nil {
		return env.undoError(err)
	}
	if len(list) == 0 {
		env.Shell.PrintStderr("There are no checkpoints.\n")
		return 0
	}
	return env.print(env.undoView().list(list))
}

func (env Env) showCheckpoint(chosen checkpoint.Checkpoint) int {
	if chosen.Err != nil {
		return env.undoError(chosen.Err)
	}
	return env.print(env.undoView().changes(chosen))
}

// restore shows what an undo would do, asks, and does it.
func (env Env) restore(chosen checkpoint.Checkpoint, yes bool) int {
	plan, err := env.Copilot.PlanUndo(chosen)
	if err != nil {
		return env.undoError(err)
	}
	defer plan.Close()

	preview := env.undoView().plan(plan)
	asks := !yes && len(plan.Actions()) > 0
	if asks && env.ui().CanAsk() && !stdoutIsTerminal(env.Shell) {
		env.ui().Note(preview)
	}
	if status := env.print(preview); status != 0 {
		return status
	}
	if asks && !env.ui().CanAsk() {
		return env.undoError(errors.New("there is no terminal to ask on, so nothing has changed; --yes goes ahead"))
	}
	if asks && env.ui().Ask("Go ahead?", "yN") != 'y' {
		return env.reportError(copilot.ErrDeclined)
	}
	if err := plan.Restore(); err != nil {
		return env.undoError(err)
	}

	status := 0
	for _, left := range plan.Left() {
		if !left.IsHarmless {
			env.reportLeft(left)
			status = 1
		}
	}
	isPartial := status != 0 || len(chosen.Unsaved) > 0
	switch {
	case len(plan.Actions()) > 0 && isPartial:
		env.print("Done in part · copsh undo takes this back too\n")
	case len(plan.Actions()) > 0:
		env.print("Done · copsh undo takes this back too\n")
	case status == 0:
		env.print("There is nothing to restore: the files are as they were. copsh undo --list shows the others.\n")
	}
	return status
}

func (env Env) reportLeft(left checkpoint.Left) {
	printError(env.Shell, "undo: "+env.Copilot.ShowPath(left.Path)+" is left alone: "+left.Reason.Error())
	switch {
	case left.Copy != "":
		env.Shell.PrintStderr("  saved copy: " + plaintext.Safe(cmdline.Quote(left.Copy)) + "\n")
	case left.Link != "":
		env.Shell.PrintStderr("  it was a link to " + plaintext.Safe(cmdline.Quote(left.Link)) + "\n")
	}
}
