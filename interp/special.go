package interp

import "copsh/interp/vars"

// special describes a variable that means something to the shell itself. Either the shell computes its value each
// time that it is read, as for $RANDOM, or it reacts when the variable changes, as for $IFS.
type special struct {
	name string
	// compute gives the value of a computed variable.
	compute func(sh *Shell) vars.Variable
	// assigned is given what is assigned to a computed variable. If it is nil, assignments are ignored.
	assigned func(sh *Shell, v *vars.Variable)
	// changed is called after each change to a variable that is not computed.
	changed func(sh *Shell)
	attr    vars.Attr

	fallback  bool // compute only gives a default: once something is assigned, it is an ordinary variable
	listed    bool // a listing of all variables shows its value
	fixed     bool // no local may hide it
	permanent bool // it cannot be unset
}

// specials is indexed by [vars.Symbol.Special], so its first entry stands for an ordinary name.
var specials []special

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
	specials = []special{
		{},
		{name: "RANDOM", compute: getRandom, assigned: setRandom, attr: vars.Integer},
		{name: "SRANDOM", compute: getSrandom, attr: vars.Integer},
		{name: "SECONDS", compute: getSeconds, assigned: setSeconds},
		{name: "EPOCHSECONDS", compute: getEpochSeconds},
		{name: "EPOCHREALTIME", compute: getEpochRealTime},
		{name: "LINENO", compute: getLineNumber},
		{name: "BASHPID", compute: getBashPid, attr: vars.Integer},
		{name: "BASH_SUBSHELL", compute: getSubshellLevel, assigned: setSubshellLevel},
		{name: "HISTCMD", compute: getHistoryNumber, attr: vars.Integer},
		{name: "BASH_ARGV0", compute: getArgv0, assigned: setArgv0},
		{name: "BASH_COMMAND", compute: getBashCommand},

		{name: "_", compute: getLastArg, listed: true},
		{name: "SHELLOPTS", compute: getShellOpts, attr: vars.Readonly},
		{name: "BASHOPTS", compute: getBashOpts, attr: vars.Readonly},
		{name: "PIPESTATUS", compute: getPipeStatus, listed: true},
		{name: "GROUPS", compute: getGroups, fixed: true},
		{name: "DIRSTACK", compute: getDirStack, assigned: setDirStack, listed: true},
		{name: "BASH_ALIASES", compute: getAliases, assigned: addAliases, attr: vars.Assoc},
		{name: "BASH_CMDS", compute: getHashed, assigned: addHashed, attr: vars.Assoc},
		{name: "FUNCNAME", compute: getFunctionStack, fixed: true},
		{name: "BASH_SOURCE", compute: getSourceStack, fixed: true, permanent: true},
		{name: "BASH_LINENO", compute: getLineStack, fixed: true, permanent: true},
		{name: "BASH_ARGC", compute: getArgumentCounts, fixed: true, permanent: true},
		{name: "BASH_ARGV", compute: getArgumentStack, fixed: true, permanent: true},

		// These are computed only so that the shell need not look them up when it starts.
		{name: "BASH", compute: getExecutable, fallback: true},
		{name: "HOSTNAME", compute: getHostname, fallback: true},
		{name: "SHELL", compute: getLoginShell, fallback: true},

		// These are ordinary variables that the shell watches.
		{name: "IFS", changed: (*Shell).readSeparators},
		{name: "PATH", changed: func(sh *Shell) { sh.tables[Hashed] = table[string]{} }},
		{name: "GLOBIGNORE", changed: (*Shell).globIgnoreChanged},
		{name: "LANG", changed: func(sh *Shell) { sh.changeLocale("LANG") }},
		{name: "LC_ALL", changed: func(sh *Shell) { sh.changeLocale("LC_ALL") }},
		{name: "LC_CTYPE", changed: func(sh *Shell) { sh.changeLocale("LC_CTYPE") }},
		{name: "LC_COLLATE", changed: func(sh *Shell) { sh.changeLocale("LC_COLLATE") }},
		{name: "HISTSIZE", changed: (*Shell).resizeHistory},
		// As in bash, an assignment does not fail for a file that cannot be shortened.
		{name: "HISTFILESIZE", changed: func(sh *Shell) { _ = sh.shortenHistoryFile() }},
		{name: "OPTIND", changed: func(sh *Shell) { sh.getoptsOffset = 0 }},
		{name: "POSIXLY_CORRECT", changed: func(sh *Shell) { sh.setPosix(sh.isSet("POSIXLY_CORRECT")) }},
		{name: "IGNOREEOF", changed: func(sh *Shell) { sh.opts[optIgnoreeof] = sh.isSet("IGNOREEOF") }},
		{name: "BASH_COMPAT", changed: (*Shell).readCompat},
		{name: "BASH_XTRACEFD", changed: (*Shell).checkTraceDescriptor},
	}
	for i := 1; i < len(specials); i++ {
		vars.Intern(specials[i].name).Special = i
	}
}

// computed returns the present value of v if it is a computed variable such as $RANDOM, and otherwise v itself.
func (sh *Shell) computed(sym *vars.Symbol, v *vars.Variable) *vars.Variable {
	if !v.Is(vars.Computed) {
		return v
	}
	value := specials[sym.Special].compute(sh)
	if v.Is(vars.AnyArray) {
		value.MakeArray(v.Attr & vars.AnyArray)
	}
	value.Attr |= v.Attr &^ vars.AnyArray
	return &value
}

// specialChanged is called after each change to a variable that is in the table of specials.
func (sh *Shell) specialChanged(sym *vars.Symbol, v *vars.Variable) {
	s := &specials[sym.Special]
	if s.changed != nil {
		s.changed(sh)
		return
	}
	wasAssigned := v.Is(vars.Computed) && v.Holds != vars.HoldsNothing && sh.vars.Owns(v)
	if !wasAssigned {
		return
	}
	if s.fallback {
		v.Attr &^= vars.Computed
		return
	}
	// A computed variable does not keep what is assigned to it. The value is taken out again, and handed on.
	assigned := *v
	v.Holds = vars.HoldsNothing
	if v.Is(vars.AnyArray) {
		v.ClearArray()
	}
	if s.assigned != nil {
		s.assigned(sh, &assigned)
	}
}

// isSet reports whether a variable has a value, even an empty one.
func (sh *Shell) isSet(name string) bool {
	_, set := sh.get(place{sym: vars.Intern(name)})
	return set
}
