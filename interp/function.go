package interp

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"copsh/interp/vars"
)

// function is a defined function. Subshells share it, so it is replaced and never changed in place.
type function struct {
	body func() *code // lazy, so that a new process only parses the functions that it calls
	file string       // where it was defined, for $BASH_SOURCE
	line int
	attr vars.Attr // export, readonly and trace
}

func newFunction(body func() *code, file string, line int, attr vars.Attr) *function {
	return &function{body: sync.OnceValue(body), file: file, line: line, attr: attr}
}

// formatted returns the body as `declare -f` prints it.
func (f *function) formatted() string {
	body := f.body()
	return body.unit.Function(body.stmts[0])
}

// bodyLine returns the line on which the body starts.
func (f *function) bodyLine() int {
	body := f.body()
	return body.unit.LineOf(body.stmts[0].Pos())
}

// functionDefinition is the command `name() body`.
type functionDefinition struct {
	location
	name string
	body *code
}

// run defines the function, which keeps the attributes of one that it replaces. bash allows names such as a-b and a.b,
// except in POSIX mode, where a bad name ends a script.
func (d *functionDefinition) run(sh *Shell) {
	sh.line = d.line
	var attr vars.Attr
	if old := sh.functions.entries[d.name]; old != nil {
		attr = old.attr
	}
	switch {
	case strings.ContainsAny(d.name, "$`'\"\\"):
		sh.finishCommand(sh.Errorf("`%s': not a valid identifier", d.name))
	case attr&vars.Readonly != 0:
		sh.finishCommand(sh.Errorf("%s: readonly function", d.name))
	case sh.opts[optPosix] && !IsName(d.name):
		sh.Errorf("`%s': not a valid identifier", d.name)
		if !sh.interactive {
			sh.Exit(2)
		}
		sh.finishCommand(1)
	case sh.opts[optPosix] && IsSpecialBuiltin(d.name):
		sh.Errorf("`%s': is a special builtin", d.name)
		if sh.Interactive() {
			sh.status = 2
			panic(unwindAbort)
		}
		sh.Exit(2)
	default:
		d.define(sh, attr)
		sh.status = 0
	}
}

func (d *functionDefinition) define(sh *Shell, attr vars.Attr) {
	if sh.opts[optAllexport] {
		attr |= vars.Export
	}
	sh.functions.writable(sh)[d.name] = &function{
		body: func() *code { return d.body },
		file: cmp.Or(sh.frames.currentFile(), sh.defaultSourceName()),
		line: d.line,
		attr: attr,
	}
	sh.env = nil
}

// FunctionNames returns the sorted names of the functions.
func (sh *Shell) FunctionNames() []string { return slices.Sorted(maps.Keys(sh.functions.entries)) }

// FunctionSource returns a function's definition as `declare -f` prints it, or "" if there is none.
func (sh *Shell) FunctionSource(name string) string {
	if f := sh.functions.entries[name]; f != nil {
		return name + " () \n" + f.formatted() + "\n"
	}
	return ""
}

// FunctionFile returns the file in which a function was defined, as $BASH_SOURCE has it, or "".
func (sh *Shell) FunctionFile(name string) string {
	if f := sh.functions.entries[name]; f != nil {
		return f.file
	}
	return ""
}

// HasFunction reports whether a function is defined.
func (sh *Shell) HasFunction(name string) bool { return sh.functions.entries[name] != nil }

// callFunction runs a function, and returns its status. args starts with its name.
func (sh *Shell) callFunction(f *function, args []string) int {
	checkFuncnest(sh, args[0])
	sh.pushFrame(frame{name: args[0], file: f.file, isFunction: true}, args[1:])
	sh.vars.Push(true)
	callerParams, callerLoops, callerTraps := sh.params, sh.loopDepth, sh.traps.table
	sh.params = args[1:]
	// A break in the function cannot leave a loop of its caller.
	sh.loopDepth = 0
	traced := f.attr&vars.Trace != 0
	defer func() {
		sh.params, sh.loopDepth = callerParams, callerLoops
		sh.popScope()
		sh.popFrame()
		sh.traps.leaveFunction(callerTraps, traced, &sh.opts)
	}()
	sh.traps.enterFunction(traced, &sh.opts)
	if sh.traps.isSet(trapDebug) {
		// If the function inherits the DEBUG trap, that also runs once on entry.
		sh.line = f.bodyLine()
		sh.runTrap(trapDebug)
	}
	if sh.flow == flowNormal {
		f.body().compiled().run(sh)
	}
	if sh.flow != flowReturn && sh.traps.isSet(trapReturn) {
		// Without a return, the trap sees the line on which the body starts.
		sh.line = f.bodyLine()
	}
	sh.finishReturn(sh.frames.top().statusBeforeReturn)
	return sh.status
}

// checkFuncnest aborts the command line if one more call would nest deeper than $FUNCNEST allows.
func checkFuncnest(sh *Shell, name string) {
	value, _ := sh.vars.Get(symFuncnest).Scalar()
	if value == "" {
		return
	}
	limit, _ := strconv.Atoi(value)
	if limit > 0 && sh.frames.functionDepth() >= limit {
		sh.abortf("%s: maximum function nesting level exceeded (%d)", name, limit)
	}
}

// finishReturn ends a function or a sourced file: it stops a return from going further, and runs the RETURN trap.
func (sh *Shell) finishReturn(statusBeforeReturn int) {
	status := sh.status
	if sh.flow == flowReturn {
		sh.flow, sh.status = flowNormal, statusBeforeReturn
	}
	if sh.traps.isSet(trapReturn) {
		sh.runTrap(trapReturn)
	}
	if sh.flow == flowReturn {
		// The trap has returned with a status of its own.
		sh.flow = flowNormal
		return
	}
	sh.status = status
}
