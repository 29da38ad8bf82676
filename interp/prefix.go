package interp

import (
	"slices"

	"copsh/interp/vars"
)

// prefixAssignment is an assignment that precedes a command, such as the LANG=C of `LANG=C sort`, once it is expanded.
type prefixAssignment struct {
	sym   *vars.Symbol
	value string
}

// runWithRedirects runs a command that needs more than a call: it has assignments or redirections, or set -x is on.
func (c *simpleCommand) runWithRedirects(sh *Shell, args []string) int {
	isSpecial := sh.opts[optPosix] && slices.Contains(specialBuiltins, args[0])
	var buffer [4]prefixAssignment // saves an allocation for most commands
	prefixes := sh.expandPrefixes(c.assignments, isSpecial, buffer[:0])
	if sh.opts[optXtrace] {
		sh.traceCommand(args)
	}
	// The redirections come first, so that in `f=new cmd >$f` they see the old value.
	var saved []savedFile
	defer func() { sh.restoreFiles(saved) }()
	if c.redirects != nil && !sh.applyRedirects(c.redirects, &saved) {
		if isSpecial && !sh.Interactive() {
			sh.Exit(1)
		}
		return 1
	}
	sh.keepRedirects = false
	status := c.runWithPrefixes(sh, args, prefixes, isSpecial)
	if sh.keepRedirects && (args[0] == "exec" || args[0] == "command") {
		sh.makeRedirectsPermanent(saved)
		saved = nil
	}
	return status
}

// runWithPrefixes runs a command in a scope that holds its assignments. isSpecial marks a special builtin in POSIX
// mode, whose assignments stay: after `x=1 :`, x is 1.
func (c *simpleCommand) runWithPrefixes(sh *Shell, args []string, prefixes []prefixAssignment, isSpecial bool) int {
	if len(prefixes) > 0 && !isSpecial {
		scope := sh.vars.Push(false)
		scope.Command = args[0]
		defer sh.popScope()
	}
	for _, p := range prefixes {
		if isSpecial {
			sh.keepPrefix(p)
		} else {
			sh.bindPrefix(p)
		}
	}
	sh.builtinName = args[0]
	return sh.dispatch(c, args)
}

// expandPrefixes expands the assignments that precede a command, and appends them to prefixes. Each sees those
// before it, as in `a=1 b=$a cmd`, but none is left in force.
func (sh *Shell) expandPrefixes(
	assignments []*assignment, isSpecial bool, prefixes []prefixAssignment,
) []prefixAssignment {
	if len(assignments) > 1 {
		sh.vars.Push(false)
		defer sh.popScope()
	}
	for i, a := range assignments {
		p, ok := a.expandPrefix(sh)
		if !ok {
			sh.prefixFailed(isSpecial)
			continue
		}
		prefixes = append(prefixes, p)
		if i+1 < len(assignments) {
			sh.bindPrefix(p)
		}
	}
	return prefixes
}

// prefixFailed follows an assignment that cannot be made, such as one to a readonly variable. Bash still runs the
// command. In POSIX mode it aborts the command line, and before a special builtin it ends a script.
func (sh *Shell) prefixFailed(isSpecial bool) {
	if !sh.opts[optPosix] {
		return
	}
	if isSpecial {
		sh.abort()
	}
	sh.status = 1
	panic(unwindAbort)
}

// expandPrefix expands an assignment that precedes a command. It reports what goes wrong, and then returns false.
func (a *assignment) expandPrefix(sh *Shell) (prefixAssignment, bool) {
	if a.invalid != "" {
		sh.ReportInvalidName(a.invalid)
		return prefixAssignment{}, false
	}
	value := a.expand(sh)
	ref, ok := sh.assignmentTarget(a.varRef)
	if ref.index != nil {
		// An element cannot be exported, so a nameref to one is assigned to under its own name.
		ref = a.varRef
	}
	if v := sh.storedVar(ref); ok && a.appending && v != nil {
		old, _ := sh.getValue(ref)
		value = sh.applyAttributes(v.Attr, old, value, true)
	}
	return prefixAssignment{sym: ref.sym, value: value}, ok
}

// bindPrefix makes an exported variable in the innermost scope.
func (sh *Shell) bindPrefix(p prefixAssignment) {
	v := sh.vars.BindIn(p.sym, sh.vars.Depth())
	v.Attr = vars.Export
	v.SetText(p.value)
	sh.varChanged(p.sym, v)
}

// keepPrefix makes an assignment that outlasts its command, as one before a special builtin does in POSIX mode.
func (sh *Shell) keepPrefix(p prefixAssignment) {
	sh.store(varRef{sym: p.sym}, p.value, false)
	v := sh.vars.Writable(p.sym)
	v.Attr |= vars.Export
	sh.keepAfterCommand(v)
	sh.env = nil
}
