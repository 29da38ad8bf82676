package interp

import (
	"slices"
	"strings"
	"syscall"

	"copsh/interp/proc"
)

// exec is the builtin that replaces the shell with a program. With no command, as in `exec 2>log`, it makes its
// redirections permanent.
func exec(sh *Shell, args []string) int {
	flags, args, ok := sh.ParseFlags(args, "cla:")
	if !ok {
		return sh.specialBuiltinError(2)
	}
	if len(args) == 0 {
		sh.keepRedirects = true
		return 0
	}
	if sh.RefuseIfRestricted("exec") {
		return 1
	}
	sh.notifyHandlers(args...)

	// A failed exec ends a subshell, and a script unless execfail is on.
	mustExit := sh.subshellLevel > 0 || (!sh.interactive && !sh.opts[optExecfail])
	status := statusNotFound
	path := sh.findProgram(args[0])
	switch {
	case path != "":
		if mustExit {
			// Bash has dropped its traps by the time that it learns of a failure.
			sh.traps.remove(trapExit)
		}
		status = execPath(sh, pathForExec(sh, path), args, flags)
	case args[0] != "" && sh.IsDir(args[0]):
		sh.Errorf("exec: %s: cannot execute: %s", args[0], ErrorText(syscall.EISDIR))
		status = statusCannotExecute
	default:
		sh.Errorf("exec: %s: not found", args[0])
	}
	if mustExit {
		sh.Exit(status)
	}
	sh.keepRedirects = true
	return status
}

// pathForExec makes a path absolute, as bash's exec does. A script that is started so has the full path as its $0.
func pathForExec(sh *Shell, path string) string {
	if strings.HasPrefix(path, "/") || !sh.IsDir(sh.pwd) {
		return path
	}
	return strings.TrimSuffix(sh.pwd, "/") + "/" + strings.TrimPrefix(path, "./")
}

// execPath applies the flags of exec, and runs the program at path. It only returns if that could not start.
func execPath(sh *Shell, path string, args []string, flags Flags) int {
	if sh.fileKind(path) != 0 && !sh.isExecutable(path) {
		reason := ErrorText(syscall.EACCES)
		if sh.IsDir(path) {
			reason = ErrorText(syscall.EISDIR)
		}
		sh.Errorf("%s: %s", path, reason)
		sh.Errorf("exec: %s: cannot execute: %s", path, reason)
		return statusCannotExecute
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
		env = sh.environForExec()
	}
	return replaceShell(sh, sh.newProgram(path, args, env))
}

// replaceShell runs a program in the shell's place. It only returns if the program could not start.
func replaceShell(sh *Shell, program *proc.Program) int {
	if sh.parent == nil {
		sh.saveHistoryOnExit()
	}
	status := sh.runFinalProgram(program, true)
	// Where the process could not really be replaced, the shell has waited for the program, and now ends unseen.
	if sh.parent != nil || sh.proc.Files.IsClosed() {
		sh.traps.remove(trapExit)
		sh.Exit(status)
	}
	return status
}
