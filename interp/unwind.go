package interp

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"syscall"
)

// unwind is the value of the panic that leaves everything up to the top level or the edge of a subshell.
type unwind uint8

const (
	abandoned   unwind = iota + 1 // an error gives up the command line
	overflowed                    // so does a limit, and eval does not stop it
	exited                        // the shell or subshell ends
	interrupted                   // Ctrl-C
	mustFork                      // a job's command turned out to need a process or a goroutine
)

// flow says which statement is being left by break, continue or return.
type flow uint8

const (
	flowOn flow = iota
	flowBreak
	flowContinue
	flowReturn
)

// maxDepth bounds nested calls of functions, eval, source, traps and subshells, far below Go's stack limit.
const maxDepth = 10000

// heavyLevel is what a level counts for where the cost grows with the square of the depth: a subshell copies
// the call stack, and an error in arithmetic is passed up through each variable that led to it.
const heavyLevel = 10

// catch runs f, and returns what unwound it, if anything did.
func (sh *Shell) catch(f func()) (how unwind) {
	loops, tested, handled, depth, evals := sh.loops, sh.tested, sh.handled, sh.depth, sh.evals
	args, holes, frame := len(sh.scratch.args), len(sh.scratch.holes), sh.scratch.frame
	defer func() {
		switch r := recover().(type) {
		case nil:
			return
		case unwind:
			how = r
		default:
			// A fault of copsh's own ends a script or a subshell, and costs an interactive shell only the line.
			sh.status, how = sh.Errorf("internal error: %v\n%s", r, debug.Stack()), exited
			if sh.interactive && sh.parent == nil {
				how = abandoned
			}
		}
		sh.loops, sh.tested, sh.handled, sh.depth, sh.evals, sh.flow = loops, tested, handled, depth, evals, flowOn
		sh.scratch.args, sh.scratch.holes, sh.scratch.frame = sh.scratch.args[:args], sh.scratch.holes[:holes], frame
	}()
	f()
	return 0
}

func (sh *Shell) descend() {
	sh.depth++
	if sh.depth > maxDepth {
		sh.overflow(maxDepth)
	}
}

func (sh *Shell) overflow(limit int) {
	sh.status = sh.Errorf("maximum nesting level exceeded (%d)", limit)
	panic(overflowed)
}

// Errorf reports an error on the shell's stderr, naming the file and the line, and returns 1.
func (sh *Shell) Errorf(format string, args ...any) int {
	message := fmt.Sprintf(format, args...)
	file := sh.currentFile()
	if sh.interactive && (file == "" || file == "main") {
		message = fmt.Sprintf("%s: %s\n", sh.name[strings.LastIndexByte(sh.name, '/')+1:], message)
	} else {
		if file == "" {
			file = sh.name
		}
		message = fmt.Sprintf("%s: line %d: %s\n", file, sh.line, message)
	}
	sh.PrintStderr(message)
	return 1
}

// abort reports an error that gives up the rest of the command line.
func (sh *Shell) abort(format string, args ...any) {
	sh.Errorf(format, args...)
	sh.abandon()
}

func (sh *Shell) abandon() {
	sh.status = 1
	if !sh.Interactive() && (sh.opts[optPosix] || sh.opts[optErrexit] && sh.tested == 0) {
		sh.Exit(1)
	}
	panic(abandoned)
}

// fatal reports an error that ends a shell that is not interactive.
func (sh *Shell) fatal(format string, args ...any) {
	sh.status = sh.Errorf(format, args...)
	switch {
	case sh.Interactive():
		panic(abandoned)
	case sh.source == "c" && sh.level == 0 && !sh.opts[optErrexit]:
		sh.Exit(127)
	}
	sh.Exit(1)
}

func (sh *Shell) check(err error) {
	if err != nil {
		sh.abort("%s", ErrorText(err))
	}
}

// ErrorText words an error as C's strerror does. Scripts and repair rules match those words.
func ErrorText(err error) string {
	var errno syscall.Errno
	if !errors.As(err, &errno) {
		return err.Error()
	}
	message := errno.Error()
	return strings.ToUpper(message[:1]) + message[1:]
}

// Exit runs the EXIT trap and ends the shell or subshell. It does not return.
func (sh *Shell) Exit(status int) {
	sh.status = status & 0xff
	sh.runExitTrap()
	panic(exited)
}

// finish records the status of a command, and applies the ERR trap and set -e to it.
func (sh *Shell) finish(status int) {
	sh.status = status
	sh.pipeStatus = append(sh.pipeStatus[:0], status)
	if status != 0 {
		sh.failed()
	}
}

func (sh *Shell) failed() {
	if sh.tested > 0 || sh.flow != flowOn {
		return
	}
	// The trap for a signal that came during the command goes first.
	sh.poll()
	sh.runTrap(trapErr)
	if sh.opts[optErrexit] && sh.flow == flowOn {
		sh.Exit(sh.status)
	}
}

func failure(failed bool) int {
	if failed {
		return 1
	}
	return 0
}
