package interp

import "copsh/interp/vars"

// specialVar describes a variable that means something to the shell itself. Either the shell computes its value each
// time that it is read, as for $RANDOM, or it reacts when the variable changes, as for $IFS.
type specialVar struct {
	name string
	// compute gives the value of a computed variable.
	compute func(sh *Shell) vars.Variable
	// onAssign is given what is assigned to a computed variable. If it is nil, assignments are ignored.
	onAssign func(sh *Shell, v *vars.Variable)
	// onChange is called after each change to a variable that is not computed.
	onChange func(sh *Shell)
	attr     vars.Attr

	isDefault bool // compute only gives a default: once something is assigned, it is an ordinary variable
	listed    bool // a listing of all variables shows its value
	noLocal   bool // no local may hide it
	noUnset   bool // it cannot be unset
}

// specialVars is indexed by [vars.Symbol.Special], so its first entry stands for an ordinary name.
var specialVars []specialVar

// The names that the interpreter looks up often.
var (
	symIFS        = vars.Intern("IFS")
	symPath       = vars.Intern("PATH")
	symGlobignore = vars.Intern("GLOBIGNORE")
	symFuncnest   = vars.Intern("FUNCNEST")
	symRematch    = vars.Intern("BASH_REMATCH")
	symOptind     = vars.Intern("OPTIND")
	symLastArg    = vars.Intern("_")
)

// The table refers to functions that refer to it, so it cannot be the variable's initial value.
func init() {
	specialVars = []specialVar{
		{},
		{name: "RANDOM", compute: getRandom, onAssign: setRandom, attr: vars.Integer},
		{name: "SRANDOM", compute: getSrandom, attr: vars.Integer},
		{name: "SECONDS", compute: getSeconds, onAssign: setSeconds},
		{name: "EPOCHSECONDS", compute: getEpochSeconds},
		{name: "EPOCHREALTIME", compute: getEpochRealTime},
		{name: "LINENO", compute: getLineNumber},
		{name: "BASHPID", compute: getBashPid, attr: vars.Integer},
		{name: "BASH_SUBSHELL", compute: getSubshellLevel, onAssign: setSubshellLevel},
		{name: "HISTCMD", compute: getHistoryNumber, attr: vars.Integer},
		{name: "BASH_ARGV0", compute: getArgv0, onAssign: setArgv0},
		{name: "BASH_COMMAND", compute: getBashCommand},

		{name: "_", compute: getLastArg, listed: true},
		{name: "SHELLOPTS", compute: getShellOpts, attr: vars.Readonly},
		{name: "BASHOPTS", compute: getBashOpts, attr: vars.Readonly},
		{name: "PIPESTATUS", compute: getPipeStatus, listed: true},
		{name: "GROUPS", compute: getGroups, noLocal: true},
		{name: "DIRSTACK", compute: getDirStack, onAssign: setDirStack, listed: true},
		{name: "BASH_ALIASES", compute: getAliases, onAssign: addAliases, attr: vars.Assoc},
		{name: "BASH_CMDS", compute: getHashed, onAssign: addHashed, attr: vars.Assoc},
		{name: "FUNCNAME", compute: getFunctionStack, noLocal: true},
		{name: "BASH_SOURCE", compute: getSourceStack, noLocal: true, noUnset: true},
		{name: "BASH_LINENO", compute: getLineStack, noLocal: true, noUnset: true},
		{name: "BASH_ARGC", compute: getArgumentCounts, noLocal: true, noUnset: true},
		{name: "BASH_ARGV", compute: getArgumentStack, noLocal: true, noUnset: true},

		// These are computed only so that the shell need not look them up when it starts.
		{name: "BASH", compute: getExecutable, isDefault: true},
		{name: "HOSTNAME", compute: getHostname, isDefault: true},
		{name: "SHELL", compute: getLoginShell, isDefault: true},

		// These are ordinary variables that the shell watches.
		{name: "IFS", onChange: (*Shell).updateIFS},
		{name: "PATH", onChange: func(sh *Shell) { sh.tables[Hashed] = table[string]{} }},
		{name: "GLOBIGNORE", onChange: (*Shell).globIgnoreChanged},
		{name: "LANG", onChange: func(sh *Shell) { sh.changeLocale("LANG") }},
		{name: "LC_ALL", onChange: func(sh *Shell) { sh.changeLocale("LC_ALL") }},
		{name: "LC_CTYPE", onChange: func(sh *Shell) { sh.changeLocale("LC_CTYPE") }},
		{name: "LC_COLLATE", onChange: func(sh *Shell) { sh.changeLocale("LC_COLLATE") }},
		{name: "HISTSIZE", onChange: (*Shell).resizeHistory},
		// As in bash, an assignment does not fail for a file that cannot be shortened.
		{name: "HISTFILESIZE", onChange: func(sh *Shell) { _ = sh.shortenHistoryFile() }},
		{name: "OPTIND", onChange: func(sh *Shell) { sh.getoptsOffset = 0 }},
		{name: "POSIXLY_CORRECT", onChange: func(sh *Shell) { sh.setPosix(sh.isSet("POSIXLY_CORRECT")) }},
		{name: "IGNOREEOF", onChange: func(sh *Shell) { sh.opts[optIgnoreeof] = sh.isSet("IGNOREEOF") }},
		{name: "BASH_COMPAT", onChange: (*Shell).updateCompat},
		{name: "BASH_XTRACEFD", onChange: (*Shell).checkTraceDescriptor},
	}
	for i := 1; i < len(specialVars); i++ {
		vars.Intern(specialVars[i].name).Special = i
	}
}

// computeVar returns the present value of v if it is a computed variable such as $RANDOM, and otherwise v itself.
func (sh *Shell) computeVar(sym *vars.Symbol, v *vars.Variable) *vars.Variable {
	if !v.Is(vars.Computed) {
		return v
	}
	value := specialVars[sym.Special].compute(sh)
	if v.Is(vars.AnyArray) {
		value.MakeArray(v.Attr & vars.AnyArray)
	}
	value.Attr |= v.Attr &^ vars.AnyArray
	return &value
}

// specialVarChanged is called after each change to a variable that is in the table specialVars.
func (sh *Shell) specialVarChanged(sym *vars.Symbol, v *vars.Variable) {
	s := &specialVars[sym.Special]
	if s.onChange != nil {
		s.onChange(sh)
		return
	}
	wasAssigned := v.Is(vars.Computed) && v.Holds != vars.HoldsNothing && sh.vars.Owns(v)
	if !wasAssigned {
		return
	}
	if s.isDefault {
		v.Attr &^= vars.Computed
		return
	}
	// A computed variable does not keep what is assigned to it. The value is taken out again, and handed on.
	assigned := *v
	v.Holds = vars.HoldsNothing
	if v.Is(vars.AnyArray) {
		v.ClearArray()
	}
	if s.onAssign != nil {
		s.onAssign(sh, &assigned)
	}
}

// isSet reports whether a variable has a value, even an empty one.
func (sh *Shell) isSet(name string) bool {
	_, set := sh.getValue(varRef{sym: vars.Intern(name)})
	return set
}
