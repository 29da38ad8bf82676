package interp

import (
	"errors"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"copsh/interp/parse"
)

func source(sh *Shell, args []string) int {
	name := args[0]
	_, operands, ok := sh.Flags(args, "")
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
	path, found := sh.findSourced(operands[0])
	if !found {
		return sh.sourceFailure(sh.Errorf("%s: %s: file not found", name, path))
	}
	return sh.sourceFile(name, path, operands[1:])
}

// findSourced looks in $PATH for the file that source is given. Only POSIX mode does not fall back on the name itself.
func (sh *Shell) findSourced(name string) (path string, found bool) {
	if strings.Contains(name, "/") {
		return name, true
	}
	if sh.opts[optSourcepath] {
		for candidate := range candidates(sh.value(symPath), name) {
			if sh.fileKind(candidate) == unix.S_IFREG && accessible(sh.Path(candidate), unix.R_OK) {
				return candidate, true
			}
		}
	}
	return name, !sh.opts[optPosix]
}

// sourceFile runs a file in this shell. builtin is "" for a start-up file.
func (sh *Shell) sourceFile(builtin, path string, params []string) int {
	text, err := sh.readSource(path)
	if err != nil {
		sh.status = sh.reportUnreadable(builtin, path, err)
		return sh.status
	}
	outerParams, paramsSet, outerTraps := sh.params, sh.paramsSet, sh.traps
	defer func() {
		// Parameters that the file has set outside any function stay.
		if len(params) > 0 && (sh.functionScope() > 0 || sh.paramsSet == paramsSet) {
			sh.params = outerParams
		}
		if outerTraps.isSet(trapDebug) && !sh.traps.isSet(trapDebug) && !sh.inherits(trapDebug) {
			sh.traps = sh.traps.with(trapDebug, outerTraps.Actions[trapDebug], true)
		}
	}()
	if len(params) > 0 {
		sh.params = params
	}
	if sh.traps.isSet(trapDebug) && !sh.inherits(trapDebug) {
		sh.traps = sh.traps.with(trapDebug, "", false)
	}
	parsed, statusBeforeReturn := sh.runSourced(path, text)
	sh.returned(statusBeforeReturn)
	if !parsed {
		return sh.sourceFailure(sh.status)
	}
	return sh.status
}

// runSourced runs the text of a file in a frame of its own, which is gone by the time of the RETURN trap.
func (sh *Shell) runSourced(path, text string) (parsed bool, statusBeforeReturn int) {
	line, command := sh.line, sh.command
	sh.pushFrame(frame{Name: "source", File: path}, []string{path})
	defer sh.popFrame()
	sh.evals++
	parsed = sh.readAndRun(parse.LinesOf(text), 1, nested)
	sh.evals--
	sh.line, sh.command = line, command
	return parsed, sh.topFrame().StatusBeforeReturn
}

// reportUnreadable says why a file cannot be sourced, and returns the status for that.
func (sh *Shell) reportUnreadable(builtin, path string, err error) int {
	subject := path
	if builtin != "" {
		subject = builtin + ": " + path
	}
	switch {
	case errors.Is(err, syscall.EISDIR):
		return sh.Errorf("%s: is a directory", subject)
	case isBinaryError(err):
		sh.Errorf("%s: %s", subject, ErrorText(err))
		return 126
	}
	return sh.sourceFailure(sh.Errorf("%s: %s", path, ErrorText(err)))
}

// isBinaryError reports whether readSource has refused what it read. Its other errors come from the system.
func isBinaryError(err error) bool {
	var errno syscall.Errno
	return err != nil && !errors.As(err, &errno)
}
