package interp

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"syscall"
)

// This file prints errors. They come in three strengths, as in bash: after Errorf the commands go on, abortf ends
// the command line, and fatalf ends a shell that is not interactive.

// statusFatalInDashC is the status with which `bash -c` exits after a fatal error, where a script exits with 1.
const statusFatalInDashC = 127

// Errorf reports an error on the shell's stderr, and returns the status 1. The message starts with the file and the
// line, as in "x.sh: line 3: ...", or at the prompt only with the shell's name.
func (sh *Shell) Errorf(format string, args ...any) int {
	message := fmt.Sprintf(format, args...)
	file := sh.frames.currentFile()
	// "main" is the file of a function that was defined at the prompt.
	if sh.interactive && (file == "" || file == "main") {
		baseName := sh.name[strings.LastIndexByte(sh.name, '/')+1:]
		sh.PrintStderr(fmt.Sprintf("%s: %s\n", baseName, message))
	} else {
		sh.PrintStderr(fmt.Sprintf("%s: line %d: %s\n", cmp.Or(file, sh.name), sh.line, message))
	}
	return 1
}

// commandErrorf is Errorf with the name of a command before the message, unless that name is "".
func (sh *Shell) commandErrorf(command, format string, args ...any) int {
	if command == "" {
		return sh.Errorf(format, args...)
	}
	return sh.Errorf("%s: %s", command, fmt.Sprintf(format, args...))
}

// ReportInvalidName reports a name that no variable can have, on behalf of the running builtin if there is one.
// It returns the status 1.
func (sh *Shell) ReportInvalidName(name string) int {
	return sh.commandErrorf(sh.builtinName, "`%s': not a valid identifier", name)
}

// abortf reports an error that aborts the rest of the command line, as $((1/0)) does. It does not return.
func (sh *Shell) abortf(format string, args ...any) {
	sh.Errorf(format, args...)
	sh.abort()
}

// abort aborts the command line after an error that has been reported already. In POSIX mode or under set -e,
// that ends a shell which is not interactive. It does not return.
func (sh *Shell) abort() {
	sh.status = 1
	errexitApplies := sh.opts[optErrexit] && sh.errexitOff == 0
	if !sh.Interactive() && (sh.opts[optPosix] || errexitApplies) {
		sh.Exit(1)
	}
	panic(unwindAbort)
}

// fatalf reports an error that ends the shell, as ${x?} does. An interactive shell only aborts the command line.
// It does not return.
func (sh *Shell) fatalf(format string, args ...any) {
	sh.status = sh.Errorf(format, args...)
	if sh.Interactive() {
		panic(unwindAbort)
	}
	if sh.inputFlag == "c" && sh.subshellLevel == 0 && !sh.opts[optErrexit] {
		sh.Exit(statusFatalInDashC)
	}
	sh.Exit(1)
}

// abortOnError aborts the command line if err is not nil. It is for errors such as running out of descriptors.
func (sh *Shell) abortOnError(err error) {
	if err != nil {
		sh.abortf("%s", ErrorText(err))
	}
}

// ErrorText words an error as C's strerror does, as in "No such file or directory". Scripts and repair rules match
// those words.
func ErrorText(err error) string {
	var errno syscall.Errno
	if !errors.As(err, &errno) {
		return err.Error()
	}
	message := errno.Error()
	return strings.ToUpper(message[:1]) + message[1:]
}
