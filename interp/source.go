package interp

import (
	"errors"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/interp/parse"
)

// source is the builtin, also named ".", that runs the commands of a file in this shell.
func source(sh *Shell, args []string) int {
	name := args[0]
	_, operands, ok := sh.ParseFlags(args, "")
	if !ok {
		return 2
	}
	if len(operands) == 0 {
		sh.Errorf("%s: filename argument required", name)
		return sh.Usage(name)
	}
	if sh.RefusePathIfRestricted(name, operands[0]) {
		return 1
	}
	path, found := findSourced(sh, operands[0])
	if !found {
		sh.Errorf("%s: %s: file not found", name, path)
		return sh.sourceError(1)
	}
	return sh.sourceFile(name, path, operands[1:])
}

// findSourced looks in $PATH for the file that source is given. If it is not there, bash tries the current directory,
// except in POSIX mode.
func findSourced(sh *Shell, name string) (path string, found bool) {
	if strings.Contains(name, "/") {
		return name, true
	}
	if sh.opts[optSourcepath] {
		for candidate := range pathCandidates(sh.valueOf(symPath), name) {
			if sh.fileKind(candidate) == unix.S_IFREG && accessible(sh.Path(candidate), unix.R_OK) {
				return candidate, true
			}
		}
	}
	return name, !sh.opts[optPosix]
}

// sourceFile runs a file in this shell, with params as $1 and on if there are any. builtin is the name for messages,
// and is "" for a start-up file.
func (sh *Shell) sourceFile(builtin, path string, params []string) int {
	if sh.refusesToSource(path) {
		return 1
	}
	content, err := sh.readSource(path)
	if err != nil {
		sh.status = reportUnreadable(sh, builtin, path, err)
		return sh.status
	}
	if sh.isConfined() {
		endText := sh.startText(content, path)
		defer endText()
	}
	outerParams := sh.params
	outerVersion := sh.paramsVersion
	outerTraps := sh.traps.table
	defer func() {
		// If the file has run `set -- a b` outside any function, those parameters stay.
		keepParams := sh.vars.FunctionScope() == 0 && sh.paramsVersion != outerVersion
		if len(params) > 0 && !keepParams {
			sh.params = outerParams
		}
		if outerTraps.isSet[trapDebug] && !sh.traps.isSet(trapDebug) && !isInheritedTrap(trapDebug, &sh.opts) {
			sh.traps.set(trapDebug, outerTraps.actions[trapDebug])
		}
	}()
	if len(params) > 0 {
		sh.params = params
	}
	// Like a function, a sourced file only inherits the DEBUG trap under set -T.
	if sh.traps.isSet(trapDebug) && !isInheritedTrap(trapDebug, &sh.opts) {
		sh.traps.remove(trapDebug)
	}
	parsed, statusBeforeReturn := sh.runSourced(path, content)
	sh.finishReturn(statusBeforeReturn)
	if !parsed {
		return sh.sourceError(sh.status)
	}
	return sh.status
}

// runSourced runs the text of a file in a frame of the call stack, which is gone again before the RETURN trap runs.
func (sh *Shell) runSourced(path, content string) (parsed bool, statusBeforeReturn int) {
	line, command := sh.line, sh.currentCommand
	sh.pushFrame(frame{name: "source", file: path}, []string{path})
	defer sh.popFrame()
	sh.traceLevel++
	parsed = sh.readAndRun(parse.LinesOf(content), 1, fromSource)
	sh.traceLevel--
	sh.line, sh.currentCommand = line, command
	return parsed, sh.frames.top().statusBeforeReturn
}

// reportUnreadable says why a file cannot be sourced, and returns the status for that.
func reportUnreadable(sh *Shell, builtin, path string, err error) int {
	subject := path
	if builtin != "" {
		subject = builtin + ": " + path
	}
	switch {
	case errors.Is(err, syscall.EISDIR):
		return sh.Errorf("%s: is a directory", subject)
	case isBinaryError(err):
		sh.Errorf("%s: %s", subject, ErrorText(err))
		return statusCannotExecute
	}
	sh.Errorf("%s: %s", path, ErrorText(err))
	return sh.sourceError(1)
}

// isBinaryError reports whether an error from reading a script means that the file is binary. That is the only one
// which does not come from the system.
func isBinaryError(err error) bool {
	var errno syscall.Errno
	return err != nil && !errors.As(err, &errno)
}
