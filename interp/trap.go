package interp

import (
	"cmp"
	"slices"
	"strings"
	"syscall"

	"copsh/interp/parse"
	"copsh/interp/proc"
)

// Each condition that can be trapped has a number. A signal has its own, and these are the others.
const (
	trapExit   = 0
	trapDebug  = proc.LastSignal + 1
	trapErr    = proc.LastSignal + 2
	trapReturn = proc.LastSignal + 3
	trapCount  = proc.LastSignal + 4
)

// pseudoSignals are the names of the conditions from trapDebug on.
var pseudoSignals = []string{"DEBUG", "ERR", "RETURN"}

func isSignal(n int) bool { return trapExit < n && n < trapDebug }

// trapNumber returns the number of a condition such as INT, SIGINT, 2 or ERR.
func trapNumber(name string) (int, bool) {
	if i := slices.Index(pseudoSignals, strings.ToUpper(name)); i >= 0 {
		return trapDebug + i, true
	}
	if strings.EqualFold(name, "SIGEXIT") {
		return 0, false
	}
	return proc.SignalNumber(name)
}

// traps holds the action for each condition. It is never changed in place, so subshells can share it.
// Its fields are exported because they are sent to other processes.
type traps struct {
	Set     [trapCount]bool
	Actions [trapCount]string // an action that is set and empty ignores the signal
	Any     bool              // false if no trap was ever set or reset, which saves looking at each
	Ignored proc.SignalSet
	// IgnoredAtStart are the signals that the shell's parent left ignored, as nohup does. A script cannot trap them.
	IgnoredAtStart proc.SignalSet
}

// initialTraps returns the traps of a new shell, whose parent has left some signals ignored.
// An interactive shell does its own job control, whatever tmux or the like has done with the signals for that.
func initialTraps(ignored proc.SignalSet, interactive bool) *traps {
	if interactive {
		ignored &^= proc.Stopping
	}
	t := &traps{}
	for sig := range ignored.All() {
		t = t.with(int(sig), "")
	}
	t.IgnoredAtStart = t.Ignored
	return t
}

func (t *traps) isSet(n int) bool { return t.Set[n] }

// hasAction reports whether a condition has commands to run.
func (t *traps) hasAction(n int) bool { return t.Set[n] && t.Actions[n] != "" }

// hasActions reports whether any condition has commands to run.
func (t *traps) hasActions() bool {
	if !t.Any {
		return false
	}
	for n := range trapCount {
		if t.hasAction(n) {
			return true
		}
	}
	return false
}

// with returns a copy of t in which condition n has the given action.
func (t *traps) with(n int, action string) *traps {
	changed := t.without(n)
	changed.Set[n] = true
	changed.Actions[n] = action
	if isSignal(n) && action == "" {
		changed.Ignored |= proc.SetOf(syscall.Signal(n))
	}
	return changed
}

// without returns a copy of t in which condition n has no trap.
func (t *traps) without(n int) *traps {
	changed := *t
	changed.Set[n] = false
	changed.Actions[n] = ""
	changed.Any = true
	if isSignal(n) {
		changed.Ignored &^= proc.SetOf(syscall.Signal(n))
	}
	return &changed
}

// inherits reports whether functions and subshells keep a trap. They keep ERR under set -E, and DEBUG and
// RETURN under set -T.
func (sh *Shell) inherits(n int) bool {
	switch n {
	case trapErr:
		return sh.opts[optErrtrace]
	case trapDebug, trapReturn:
		return sh.opts[optFunctrace]
	}
	return false
}

// resetTraps leaves a new subshell with what a child process would have: the ignored signals and the inherited traps.
func (sh *Shell) resetTraps() {
	if !sh.traps.Any {
		return
	}
	kept := *sh.traps
	for n, set := range kept.Set {
		if !set {
			continue
		}
		isIgnoredSignal := isSignal(n) && kept.Actions[n] == ""
		kept.Set[n] = isIgnoredSignal || sh.inherits(n)
	}
	// `saved=$(trap)` has to list the parent's traps.
	sh.shownTraps = cmp.Or(sh.shownTraps, sh.traps)
	sh.traps = &kept
	// The parent may be running the trap for EXIT or a signal, which must not hold back the subshell's own.
	clear(sh.inTrap[:trapDebug])
}

// functionInherits reports whether a function keeps the DEBUG, ERR or RETURN trap. traced is set if it has the
// attribute of `declare -ft`, which acts as set -T does.
func (sh *Shell) functionInherits(n int, traced bool) bool {
	if traced && n != trapErr {
		return true
	}
	if n == trapReturn && sh.inTrap[trapDebug] {
		// A function that the DEBUG trap calls does not trigger the RETURN trap.
		return false
	}
	return sh.inherits(n)
}

// hideTraps turns off the traps that a function does not inherit.
func (sh *Shell) hideTraps(traced bool) {
	for n := trapDebug; n < trapCount; n++ {
		if sh.traps.Set[n] && !sh.functionInherits(n, traced) {
			sh.traps = sh.traps.without(n)
		}
	}
}

// restoreHiddenTraps brings back the caller's traps when a function returns, except where it has set its own.
func (sh *Shell) restoreHiddenTraps(outer *traps, traced bool) {
	if sh.traps == outer {
		return
	}
	for n := trapDebug; n < trapCount; n++ {
		if outer.Set[n] && !sh.traps.Set[n] && !sh.functionInherits(n, traced) {
			sh.traps = sh.traps.with(n, outer.Actions[n])
		}
	}
}

// runTrap runs a trap, unless it is not set or is running already, and returns its status. The interrupted commands
// then go on as if nothing had happened, with the same $?, unless the trap has used break, continue or return.
func (sh *Shell) runTrap(n int) int {
	if !sh.traps.hasAction(n) || sh.inTrap[n] {
		return 0
	}
	status := sh.status
	pipeStatus := slices.Clone(sh.pipeStatus)
	line := sh.line
	lastArg := sh.lastArg
	pendingFlow := sh.flow

	sh.flow = flowOn
	result := sh.runTrapAction(n)
	if sh.flow == flowOn {
		sh.status = status
		sh.pipeStatus = pipeStatus
		sh.line = line
		sh.lastArg = lastArg
		sh.flow = pendingFlow
	}

	// Under extdebug, a DEBUG trap that ends with status 2 makes the function return. Debuggers use that.
	forcesReturn := n == trapDebug && result == 2 && sh.opts[optExtdebug]
	if forcesReturn && sh.flow == flowOn && sh.canReturn() {
		sh.status = result
		sh.flow = flowReturn
	}
	return result
}

// runTrapAction runs the commands of a trap, and returns their status. They are no part of the typed line or of the
// job that is being prepared.
func (sh *Shell) runTrapAction(n int) int {
	outerStatus := sh.trapStatus
	outerTyped := sh.typed
	outerTail := sh.tail
	outerStage := sh.stage
	defer func() {
		sh.inTrap[n] = false
		sh.trapStatus = outerStatus
		sh.typed = outerTyped
		sh.tail = outerTail
		sh.stage = outerStage
	}()
	sh.inTrap[n] = true
	sh.trapStatus = sh.status
	sh.typed = nil
	sh.stage = nil

	// In the DEBUG, ERR and RETURN traps, $LINENO is the line of the command that triggered them.
	firstLine := 1
	if n >= trapDebug {
		firstLine = sh.line
	}
	// set -x shows each trap but EXIT one level deeper.
	traceLevels := 1
	if n == trapExit {
		traceLevels = 0
	}
	sh.evals += traceLevels
	sh.readAndRun(parse.LinesOf(sh.traps.Actions[n]), firstLine, originOfTrap(n))
	sh.evals -= traceLevels
	return sh.status
}

// runExitTrap runs the EXIT trap and removes it, so that it runs only once.
func (sh *Shell) runExitTrap() {
	if !sh.traps.Set[trapExit] {
		return
	}
	defer func() { sh.traps = sh.traps.without(trapExit) }()
	// set -e applies inside the trap, even if exit was called in the condition of an if.
	sh.tested = 0
	sh.runTrap(trapExit)
}
