package interp

import (
	"maps"
	"slices"
)

// Builtin is a command that runs inside the shell, and returns its exit status. args starts with its name.
// The shell reuses that slice, so a builtin must copy it to keep it.
type Builtin func(sh *Shell, args []string) int

// specialBuiltins are those that POSIX sets apart. In POSIX mode they come before functions, the assignments that
// precede them last, and their errors end a script.
var specialBuiltins = []string{
	".", ":", "break", "continue", "eval", "exec", "exit", "export", "readonly", "return", "set", "shift", "source",
	"times", "trap", "unset",
}

// IsSpecialBuiltin reports whether POSIX sets a builtin apart.
func IsSpecialBuiltin(name string) bool { return slices.Contains(specialBuiltins, name) }

// coreBuiltins are part of the language. They are assigned in init because they refer back to the shell's code.
var coreBuiltins map[string]Builtin

func init() {
	coreBuiltins = map[string]Builtin{
		".":        source,
		":":        func(*Shell, []string) int { return 0 },
		"break":    breakOrContinue,
		"builtin":  runBuiltin,
		"caller":   caller,
		"command":  command,
		"continue": breakOrContinue,
		"declare":  declare,
		"eval":     eval,
		"exec":     exec,
		"exit":     exit,
		"export":   export,
		"let":      let,
		"local":    declare,
		"logout":   exit,
		"readonly": export,
		"return":   returnBuiltin,
		"set":      set,
		"shift":    shift,
		"shopt":    shopt,
		"source":   source,
		"times":    times,
		"trap":     trap,
		"type":     typeBuiltin,
		"typeset":  declare,
		"unset":    unset,
	}
}

func allBuiltins(regular map[string]Builtin) map[string]Builtin {
	all := maps.Clone(coreBuiltins)
	maps.Copy(all, regular)
	return all
}

// builtin returns the builtin of a name, or nil if there is none or `enable -n` has turned it off.
func (sh *Shell) builtin(name string) Builtin {
	if _, off := sh.Table(Disabled)[name]; off {
		return nil
	}
	return sh.builtins[name]
}

// BuiltinNames returns the sorted names of the builtins, whether they are turned off or not.
func (sh *Shell) BuiltinNames() []string { return slices.Sorted(maps.Keys(sh.builtins)) }
