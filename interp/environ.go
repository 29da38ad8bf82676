package interp

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/interp/parse"
	"copsh/interp/vars"
)

// An exported function is the variable BASH_FUNC_name%%, so that bash and copsh inherit each other's.
const (
	functionPrefix = "BASH_FUNC_"
	functionSuffix = "%%"
)

// importEnviron makes variables and functions of the environment of a new shell. An entry that can be neither, such
// as a.b=1, is kept to be passed on to programs.
func (sh *Shell) importEnviron(environ []string) {
	sh.lastArg = sh.name
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if name == "_" {
			sh.lastArg = value
		} else if IsName(name) {
			importVariable(sh, name, value)
		} else if functionName, f := parseExportedFunction(name, value); f != nil {
			sh.functions.writable(sh)[functionName] = f
		} else {
			sh.passThroughEnv = append(sh.passThroughEnv, entry)
		}
	}
}

// importVariable defines a variable from the environment, and turns on any options that it stands for.
func importVariable(sh *Shell, name, value string) {
	sh.defineGlobal(name, vars.Text(value), vars.Export)
	switch name {
	case "SHELLOPTS", "BASHOPTS":
		for option := range strings.SplitSeq(value, ":") {
			sh.SetOption(option, name == "BASHOPTS", true)
		}
	case "POSIXLY_CORRECT", "IGNOREEOF", "BASH_COMPAT":
		specialVars[vars.Intern(name).Special].onChange(sh)
	}
}

// parseExportedFunction returns the function that an entry of the environment holds, or nil. The value has to be one
// definition and nothing more, so that `() { :; }; command` cannot run a command as the shell starts.
func parseExportedFunction(variable, value string) (name string, f *function) {
	name, hasPrefix := strings.CutPrefix(variable, functionPrefix)
	name, hasSuffix := strings.CutSuffix(name, functionSuffix)
	validName := hasPrefix && hasSuffix && !strings.ContainsAny(name, "/ \t\n")
	if !validName || !strings.HasPrefix(value, "() {") {
		return "", nil
	}
	unit, err := parse.NewReader(parse.LinesOf("f "+value), 0).Next(parse.Options{ExtGlob: true})
	if err != nil || len(unit.Stmts) != 1 {
		return "", nil
	}
	decl, ok := unit.Stmts[0].Cmd.(*syntax.FuncDecl)
	if !ok {
		return "", nil
	}
	body := func() *code { return newCode(unit, decl.Body) }
	return name, newFunction(body, "environment", 0, vars.Export)
}

// Environ returns the environment that a program would get. The caller must not change it.
// The result is cached in sh.env, which whatever changes an exported variable or function sets to nil.
func (sh *Shell) Environ() []string {
	if sh.env != nil {
		return sh.env
	}
	const usualSize = 64
	env := make([]string, 0, usualSize)
	env = append(env, sh.passThroughEnv...)
	for _, sym := range sh.vars.Symbols() {
		if value, ok := exportedValue(sh, sym); ok && sym.Name != "_" {
			env = append(env, sym.Name+"="+value)
		}
	}
	for name, f := range sh.functions.entries {
		if f.attr&vars.Export != 0 {
			body := f.body()
			env = append(env, functionPrefix+name+functionSuffix+"=() "+body.unit.ExportedFunction(body.stmts[0]))
		}
	}
	sh.env = slices.Clip(env)
	return sh.env
}

// exportedValue returns the value that a name has in the environment, if it has one. An array never does.
func exportedValue(sh *Shell, sym *vars.Symbol) (string, bool) {
	v := sh.vars.Get(sym)
	// Computing a value may have a side effect, as for $RANDOM and $BASHPID, so that is only done if it is needed.
	if v.Is(vars.Export) {
		v = sh.lookupVar(sym)
	}
	// A local that is not exported, or not set, leaves the variable that it hides in the environment.
	for v != nil && (!v.Is(vars.Export) || v.Holds == vars.HoldsNothing) {
		v = v.Hidden()
	}
	value, set := v.Scalar()
	return value, set && !v.Is(vars.AnyArray)
}

// Export sets a variable and puts it in the environment.
func (sh *Shell) Export(name, value string) {
	if sh.Set(name, value) {
		sh.vars.Writable(vars.Intern(name)).Attr |= vars.Export
		sh.env = nil
	}
}
