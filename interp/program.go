package interp

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"copsh/interp/proc"
)

// The statuses that POSIX gives to a command that did not start.
const (
	statusCannotExecute = 126
	statusNotFound      = 127
)

// newProgram describes a program that is to start with the shell's descriptors and directory as they are now.
func (sh *Shell) newProgram(path string, args, env []string) *proc.Program {
	create := sh.proc.NewProgram
	if sh.isConfined() {
		create = sh.newConfinedProgram
	}
	program, err := create(path, args, env)
	sh.abortOnError(err)
	return program
}

// runProgram runs a command that is neither a function nor a builtin. On a typed line it passes the handlers first.
func (sh *Shell) runProgram(c *simpleCommand, args []string) int {
	if sh.refuseCommandIfRestricted(args[0]) {
		return 1
	}
	if sh.usesHandlers() {
		return sh.runThroughHandlers(sh.typedLine.step(sh, c, args), args)
	}
	return sh.runPath(c, sh.findProgram(args[0]), args)
}

// runPath runs the program at path, which is "" if the search found none, and waits for it.
// While a stage of a job is being prepared, it only leaves the program in that stage.
func (sh *Shell) runPath(c *simpleCommand, path string, args []string) int {
	if sh.isAutoCd(path, args[0]) {
		cd := append([]string{"cd", "--"}, args...)
		sh.PrintStderr(sh.quoteCommand(cd) + "\n")
		return sh.dispatch(c, cd)
	}
	if path == "" {
		return sh.handleNotFound(args)
	}
	sh.observe(args)
	if c == sh.finalCommand && sh.canExecInPlace() {
		// As in bash, the last program takes the shell's place: `bash -c 'sleep 9'` is one process.
		program := sh.newProgram(path, args, append(sh.environForExec(), "_="+path))
		// The parent of a stand-in is always the real process. In a subshell that is nested more deeply, the
		// program would see the wrong parent if it took over the stand-in's pid.
		samePid := sh.parent == nil || sh.parent.parent == nil
		return sh.runFinalProgram(program, samePid)
	}
	program := sh.newProgram(path, args, append(sh.Environ(), "_="+path))
	if sh.preparingStage != nil {
		sh.preparingStage.program = program
		return 0
	}
	j := sh.newJob(proc.Foreground, &c.location)
	sh.startJob(j, []*stage{{program: program}})
	return sh.waitForeground(j)
}

// isAutoCd reports whether `shopt -s autocd` turns a command into a change of directory.
func (sh *Shell) isAutoCd(path, name string) bool {
	if !sh.opts[optAutocd] || !sh.RunsUsersCommand() {
		return false
	}
	foundInPath := path != "" && path != name
	return !foundInPath && sh.IsDir(name)
}

// notFoundHandler is the function that bash calls for a command that does not exist.
const notFoundHandler = "command_not_found_handle"

// handleNotFound deals with a command that does not exist, and returns its status.
func (sh *Shell) handleNotFound(args []string) int {
	handler := sh.functions.entries[notFoundHandler]
	if handler == nil {
		sh.reportNotFound(args[0])
		return statusNotFound
	}
	if sh.preparingStage != nil {
		panic(unwindNeedsFork)
	}
	return sh.fork().runSubshell(func(sub *Shell) {
		// A missing command inside the handler must not call it again.
		delete(sub.functions.writable(sub), notFoundHandler)
		sub.typedLine = nil
		sub.callFunction(handler, append([]string{notFoundHandler}, args...))
	})
}

func (sh *Shell) reportNotFound(name string) {
	remark := ""
	if sh.Hinter != nil {
		remark = sh.Hinter.NotFoundHint(sh, name)
	}
	// A name with a control character is quoted, as in $'ls\r'.
	if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' }) {
		name = sh.locale.QuoteIfNeeded(name)
	}
	sh.Errorf("%s: command not found%s", name, remark)
}

// reportStartFailure says why a program did not start, and returns the status for that.
func (sh *Shell) reportStartFailure(program *proc.Program, err error) int {
	// The cause may be a signal that has killed this subshell, and then there is nothing to report.
	sh.pollInterrupt()

	message := ErrorText(err)
	status := statusCannotExecute
	info, statErr := os.Stat(program.Located())
	exists := statErr == nil
	switch {
	case errors.Is(err, syscall.ENOEXEC):
		message = "cannot execute binary file: " + message
	case exists && info.IsDir():
		message = ErrorText(syscall.EISDIR)
	case errors.Is(err, syscall.ENOENT):
		status = statusNotFound
		if exists {
			// What is missing is its interpreter, such as the one on its #! line.
			message = "cannot execute: required file not found"
		}
	}

	// Bash prints this from the child, so it goes wherever the program's stderr was redirected.
	ownStderr := sh.proc.Files.Swap(2, program.Stderr())
	defer sh.proc.Files.Swap(2, ownStderr)
	sh.Errorf("%s: %s", program.Path, message)
	return status
}

// canExecInPlace reports whether the shell or subshell would have nothing to do after its last command: no trap
// to run, no subshell on another goroutine, and no prompt to go back to.
func (sh *Shell) canExecInPlace() bool {
	if sh.parent == nil {
		returnsToPrompt := sh.typedLine != nil && sh.typedLine.text != ""
		if sh.proc.HasConcurrentSubshells() || returnsToPrompt {
			return false
		}
	}
	return !sh.traps.table.hasActions()
}

// environForExec returns the environment for a program that replaces the shell. Its $SHLVL is one lower, so that
// `exec bash` stays at the same level.
func (sh *Shell) environForExec() []string {
	env := sh.Environ()
	i := slices.IndexFunc(env, func(entry string) bool { return strings.HasPrefix(entry, "SHLVL=") })
	if i < 0 || sh.subshellLevel > 0 {
		return env
	}
	level, _ := strconv.Atoi(strings.TrimPrefix(env[i], "SHLVL="))
	env = slices.Clone(env)
	env[i] = "SHLVL=" + strconv.Itoa(max(level-1, 0))
	return env
}

// runFinalProgram runs a program as the last thing that the shell does, and returns its status. Where it can, the
// shell that owns the process is replaced by the program, and only returns if that fails.
// See [proc.Job.StartLast] for samePid.
func (sh *Shell) runFinalProgram(program *proc.Program, samePid bool) int {
	defer program.Release()
	if sh.parent == nil && (!sh.proc.HasConcurrentSubshells() || sh.Interactive()) {
		err := sh.proc.Replace(program)
		return sh.reportStartFailure(program, err)
	}
	j := sh.newJob(proc.Foreground, sh.currentCommand)
	if err := j.StartLast(program, samePid); err != nil {
		return sh.reportStartFailure(program, err)
	}
	j.Launch()
	// The shell closes its own descriptors, so that a reader sees the end of the output when the program closes it.
	program.Release()
	sh.proc.Files.CloseAll()
	sh.awaitJob(j)
	if ending := j.Ending(); ending.Signal != 0 && sh.parent != nil {
		sh.proc.MarkDying(ending)
	}
	return j.Status()
}
