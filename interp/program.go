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

// Umask returns the file creation mask.
func (sh *Shell) Umask() int { return sh.proc.Umask }

// SetUmask sets the file creation mask.
func (sh *Shell) SetUmask(mask int) { sh.proc.Umask = mask }

func (sh *Shell) newProgram(path string, args, env []string) *proc.Program {
	program, err := sh.proc.NewProgram(path, args, env)
	sh.check(err)
	return program
}

// runProgram runs a command that is neither a function nor a builtin.
func (sh *Shell) runProgram(c *simple, args []string) int {
	if sh.refusesCommand(args[0]) {
		return 1
	}
	if sh.isAssisted() {
		return sh.runThroughHandlers(sh.typed.step(sh, c, args), args)
	}
	return sh.runPath(c, sh.findProgram(args[0]), args)
}

func (sh *Shell) runPath(c *simple, path string, args []string) int {
	if sh.opts[optAutocd] && sh.Interactive() && (path == "" || path == args[0]) && sh.IsDir(args[0]) {
		sh.PrintStderr("cd -- " + args[0] + "\n")
		return sh.dispatch(c, append([]string{"cd", "--"}, args...))
	}
	if path == "" {
		return sh.notFound(args)
	}
	if c == sh.tail && sh.hasNothingLeft() {
		program := sh.newProgram(path, args, append(sh.outerEnviron(), "_="+path))
		// A stand-in's parent is always the real process, so only right below that can it be the program unnoticed.
		return sh.endWith(program, sh.parent == nil || sh.parent.parent == nil)
	}
	program := sh.newProgram(path, args, append(sh.Environ(), "_="+path))
	if sh.stage != nil {
		sh.stage.program = program
		return 0
	}
	j := sh.newJob(proc.Foreground, &c.site)
	sh.startJob(j, []*stage{{program: program}})
	return sh.waitForeground(j)
}

// notFoundHandler is the function that bash calls for a command that does not exist.
const notFoundHandler = "command_not_found_handle"

func (sh *Shell) notFound(args []string) int {
	f := sh.functions.entries[notFoundHandler]
	if f == nil {
		remark := ""
		if sh.NotFound != nil {
			remark = sh.NotFound(sh, args[0])
		}
		name := args[0]
		if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' }) {
			name = sh.locale.IfNeeded(name)
		}
		sh.Errorf("%s: command not found%s", name, remark)
		return 127
	}
	if sh.stage != nil {
		panic(mustFork)
	}
	return sh.fork().subshell(func(sub *Shell) {
		delete(sub.functions.own(sub), notFoundHandler)
		sub.typed = nil
		sub.call(f, append([]string{notFoundHandler}, args...))
	})
}

// explain reports why a program did not start, and returns the status for that.
func (sh *Shell) explain(program *proc.Program, err error) int {
	// It may have been for a signal that has killed this subshell.
	sh.pollInterrupt()
	message, status := ErrorText(err), 126
	info, missing := os.Stat(program.Located())
	switch {
	case errors.Is(err, syscall.ENOEXEC):
		message = "cannot execute binary file: " + message
	case missing == nil && info.IsDir():
		message = ErrorText(syscall.EISDIR)
	case errors.Is(err, syscall.ENOENT):
		status = 127
		if missing == nil {
			message = "cannot execute: required file not found"
		}
	}
	own := sh.proc.Files.Swap(2, program.Stderr())
	defer sh.proc.Files.Swap(2, own)
	sh.Errorf("%s: %s", program.Path, message)
	return status
}

// hasNothingLeft reports whether the shell or subshell would have nothing to do after its last command.
func (sh *Shell) hasNothingLeft() bool {
	if sh.parent == nil && (sh.proc.HasCompany() || sh.typed != nil && sh.typed.text != "") {
		return false
	}
	for n := 0; n < trapCount && sh.traps.Any; n++ {
		if sh.traps.Set[n] && sh.traps.Actions[n] != "" {
			return false
		}
	}
	return true
}

// outerEnviron is the environment for a program that takes the shell's place, and so its $SHLVL.
func (sh *Shell) outerEnviron() []string {
	env := sh.Environ()
	i := slices.IndexFunc(env, func(entry string) bool { return strings.HasPrefix(entry, "SHLVL=") })
	if i < 0 || sh.level > 0 {
		return env
	}
	level, _ := strconv.Atoi(strings.TrimPrefix(env[i], "SHLVL="))
	env = slices.Clone(env)
	env[i] = "SHLVL=" + strconv.Itoa(max(level-1, 0))
	return env
}

// endWith runs the program that is the last thing which the shell does, and returns its status. The shell that owns
// the process is replaced by it, and only returns if that fails. See [proc.Job.StartLast] for samePid.
func (sh *Shell) endWith(program *proc.Program, samePid bool) int {
	defer program.Release()
	if sh.parent == nil && (!sh.proc.HasCompany() || sh.Interactive()) {
		return sh.explain(program, sh.proc.Replace(program))
	}
	j := sh.newJob(proc.Foreground, sh.command)
	if err := j.StartLast(program, samePid); err != nil {
		return sh.explain(program, err)
	}
	j.Launch()
	// Whoever reads the program's output has to see it end when the program closes it.
	program.Release()
	sh.proc.Files.CloseAll()
	sh.awaitJob(j)
	if ending := j.Ending(); ending.Signal != 0 && sh.parent != nil {
		sh.proc.MarkDying(ending)
	}
	return j.Status()
}

func exec(sh *Shell, args []string) int {
	flags, args, ok := sh.Flags(args, "cla:")
	if !ok {
		return sh.specialFailure(2)
	}
	if len(args) == 0 {
		sh.keepFds = true
		return 0
	}
	if sh.RefuseIfRestricted("exec") {
		return 1
	}
	sh.announce(args...)
	mustExit := sh.level > 0 || !sh.interactive && !sh.opts[optExecfail]
	status := 127
	path := sh.findProgram(args[0])
	switch {
	case path != "":
		if mustExit {
			// Bash has dropped its traps by the time that it learns of a failure.
			sh.traps = sh.traps.with(trapExit, "", false)
		}
		status = sh.execPath(sh.fullPath(path), args, flags)
	case args[0] != "" && sh.IsDir(args[0]):
		sh.Errorf("exec: %s: cannot execute: %s", args[0], ErrorText(syscall.EISDIR))
		status = 126
	default:
		sh.Errorf("exec: %s: not found", args[0])
	}
	if mustExit {
		sh.Exit(status)
	}
	sh.keepFds = true
	return status
}

// fullPath returns the path by which exec starts a program, which a script then has as its $0.
func (sh *Shell) fullPath(path string) string {
	if strings.HasPrefix(path, "/") || !sh.IsDir(sh.pwd) {
		return path
	}
	return strings.TrimSuffix(sh.pwd, "/") + "/" + strings.TrimPrefix(path, "./")
}

// execPath is exec of a program that has been found. It only returns, with a status, if that has not started.
func (sh *Shell) execPath(path string, args []string, flags Flags) int {
	if sh.fileKind(path) != 0 && !sh.isExecutable(path) {
		reason := ErrorText(syscall.EACCES)
		if sh.IsDir(path) {
			reason = ErrorText(syscall.EISDIR)
		}
		sh.Errorf("%s: %s", path, reason)
		sh.Errorf("exec: %s: cannot execute: %s", path, reason)
		return 126
	}
	args = slices.Clone(args)
	if flags.Has('a') {
		args[0] = flags.Value('a')
	}
	if flags.Has('l') {
		args[0] = "-" + args[0]
	}
	var env []string
	if !flags.Has('c') {
		env = sh.outerEnviron()
	}
	return sh.become(sh.newProgram(path, args, env))
}

// become is exec of a program. It only returns, with the status of the failure, if that has not started.
func (sh *Shell) become(program *proc.Program) int {
	if sh.parent == nil {
		sh.leaveHistory()
	}
	status := sh.endWith(program, true)
	if sh.parent != nil || sh.proc.Files.IsClosed() {
		sh.traps = sh.traps.with(trapExit, "", false)
		sh.Exit(status)
	}
	return status
}
