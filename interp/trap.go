package interp

import (
	"slices"

	"copsh/interp/parse"
)

// This file runs traps. The state that it works on is in trap_state.go.

// runTrap runs a trap, unless it is not set or is running already, and returns its status. The interrupted commands
// then go on as if nothing had happened, with the same $?, unless the trap has used break, continue or return.
func (sh *Shell) runTrap(n int) int {
	if !sh.traps.table.hasAction(n) || sh.traps.running[n] {
		return 0
	}
	status := sh.status
	pipeStatus := slices.Clone(sh.pipeStatus)
	line := sh.line
	lastArg := sh.lastArg
	pendingFlow := sh.flow

	sh.flow = flowNormal
	result := sh.runTrapAction(n)
	if sh.flow == flowNormal {
		sh.status = status
		sh.pipeStatus = pipeStatus
		sh.line = line
		sh.lastArg = lastArg
		sh.flow = pendingFlow
	}

	// Under extdebug, a DEBUG trap that ends with status 2 makes the function return. Debuggers use that.
	forcesReturn := n == trapDebug && result == 2 && sh.opts[optExtdebug]
	if forcesReturn && sh.flow == flowNormal && sh.frames.canReturn() {
		sh.status = result
		sh.flow = flowReturn
	}
	return result
}

// runTrapAction runs the commands of a trap, and returns their status. They are no part of the typed line or of the
// job that is being prepared.
func (sh *Shell) runTrapAction(n int) int {
	outerStatus := sh.traps.savedStatus
	outerTyped := sh.typedLine
	outerTail := sh.finalCommand
	outerStage := sh.preparingStage
	defer func() {
		sh.traps.running[n] = false
		sh.traps.savedStatus = outerStatus
		sh.typedLine = outerTyped
		sh.finalCommand = outerTail
		sh.preparingStage = outerStage
	}()
	sh.traps.running[n] = true
	sh.traps.savedStatus = sh.status
	sh.typedLine = nil
	sh.preparingStage = nil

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
	sh.traceLevel += traceLevels
	sh.readAndRun(parse.LinesOf(sh.traps.table.actions[n]), firstLine, originOfTrap(n))
	sh.traceLevel -= traceLevels
	return sh.status
}

// runExitTrap runs the EXIT trap and removes it, so that it runs only once.
func (sh *Shell) runExitTrap() {
	if !sh.traps.isSet(trapExit) {
		return
	}
	defer func() { sh.traps.remove(trapExit) }()
	// set -e applies inside the trap, even if exit was called in the condition of an if.
	sh.errexitOff = 0
	sh.runTrap(trapExit)
}
