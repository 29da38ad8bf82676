package interp

import (
	"cmp"
	"fmt"
	"strings"

	"copsh/interp/text"
	"copsh/interp/vars"
)

// declarationOf returns the declare command that would make a variable.
func (sh *Shell) declarationOf(name string, v *vars.Variable) string {
	line := "declare -" + cmp.Or(v.Attr.String(), "-") + " " + name
	switch {
	case v.Holds == vars.HoldsNothing:
		return line
	case v.Is(vars.AnyArray):
		return line + "=" + sh.listLiteral(v)
	}
	s, _ := v.Scalar()
	return line + "=" + sh.locale.Double(s)
}

func (sh *Shell) listLiteral(v *vars.Variable) string {
	words, values := v.Keys(), v.Values()
	for i, k := range words {
		words[i] = "[" + quoteKey(k, sh.locale) + "]=" + sh.locale.Double(values[i])
	}
	if v.Is(vars.Assoc) && len(words) > 0 {
		words = append(words, "")
	}
	return "(" + strings.Join(words, " ") + ")"
}

func quoteKey(k string, locale text.Locale) string {
	if k == "@" || locale.IfNeeded(k) != k {
		return locale.Double(k)
	}
	return k
}

// listVariables returns what set prints: the variables and, except in POSIX mode, the functions.
func (sh *Shell) listVariables() string {
	var out strings.Builder
	for _, sym := range sh.vars.Symbols() {
		if v := sh.variableForListing(sym); v.Holds != vars.HoldsNothing {
			out.WriteString(sym.Name + "=" + sh.listedValue(v) + "\n")
		}
	}
	for _, name := range sh.FunctionNames() {
		if !sh.opts[optPosix] {
			out.WriteString(sh.FunctionSource(name))
		}
	}
	return out.String()
}

// variableForListing returns a variable as a listing of them all shows it, which computes no value for the like of $RANDOM.
func (sh *Shell) variableForListing(sym *vars.Symbol) *vars.Variable {
	v := sh.vars.Get(sym)
	if s := &specials[sym.Special]; s.listed || s.fallback || s.fixed || v.Is(vars.Assoc|vars.Readonly) {
		return sh.computed(sym, v)
	}
	return v
}

func (sh *Shell) listedValue(v *vars.Variable) string {
	s, _ := v.Scalar()
	switch {
	case v.Is(vars.AnyArray):
		return sh.listLiteral(v)
	case !sh.opts[optPosix]:
		return sh.locale.IfNeeded(s)
	case text.HasSpecial(s):
		return text.Single(s)
	}
	return s
}

// listAll prints the variables that have the attributes which were asked for. bare says that none was.
func (d *declarer) listAll(bare bool) int {
	sh := d.sh
	if bare && d.name != "local" {
		return sh.Print(d.name, sh.listVariables())
	}
	var out strings.Builder
	if d.name == "local" && sh.vars.Scope(sh.functionScope()).Options != nil {
		out.WriteString("local -\n")
	}
	kind, other := d.on&vars.AnyArray, d.on&^vars.AnyArray
	for _, sym := range sh.vars.Symbols() {
		v := sh.variableForListing(sym)
		wanted := (kind == 0 || v.Is(kind)) && (other == 0 || v.Is(other))
		if d.name == "local" {
			wanted = sh.vars.Get(sym).Scope == d.scope
		}
		if !wanted {
			continue
		}
		line := sh.declarationOf(sym.Name, v)
		if d.isExportOrReadonly && sh.opts[optPosix] {
			line = d.posixCommand(v.Attr&vars.AnyArray) + strings.SplitN(line, " ", 3)[2]
		}
		out.WriteString(line + "\n")
	}
	return sh.Print(d.name, out.String())
}

// posixCommand returns how export and readonly start a line in POSIX mode.
func (d *declarer) posixCommand(kind vars.Attr) string {
	if kind == 0 {
		return d.name + " "
	}
	return d.name + " -" + kind.String() + " "
}

func (d *declarer) printNamed(names []string) (status int) {
	for _, name := range names {
		if v := d.sh.lookup(vars.Intern(name)); v == nil || d.name == "local" && v.Scope != d.scope {
			status = d.sh.Errorf("%s: %s: not found", d.name, name)
		} else {
			status |= d.sh.Print(d.name, d.sh.declarationOf(name, v)+"\n")
		}
	}
	return status
}

// functions lists functions, or changes their attributes.
func (d *declarer) functions(names []string, flags Flags) (status int) {
	sh := d.sh
	if wrong := d.on & (vars.AnyArray | vars.Integer | vars.Nameref); wrong != 0 && !d.isExportOrReadonly && len(names) > 0 {
		return sh.Errorf("%s: -%.1s: invalid option", d.name, wrong)
	}
	listing := len(names) == 0
	if listing {
		names = sh.FunctionNames()
	}
	for _, name := range names {
		switch f := sh.functions.entries[name]; {
		case f == nil && d.isExportOrReadonly:
			status = sh.Errorf("%s: %s: not a function", d.name, name)
		case f == nil && flags.Has('p'):
			status = sh.Errorf("%s: %s: not found", d.name, name)
		case f == nil && strings.Index(name, "=") > 0:
			return sh.Errorf("%s: cannot use `-f' to make functions", d.name)
		case f == nil:
			status = 1
		case listing && d.on != 0 && f.attr&d.on == 0:
		case listing && d.isExportOrReadonly && sh.opts[optPosix]:
			sh.Print(d.name, d.name+" -f "+name+"\n")
		case !listing && d.on|d.off != 0 && (d.isExportOrReadonly || !flags.Has('p')):
			status |= d.markFunction(name, f)
		default:
			sh.Print(d.name, d.describeFunction(name, f, flags.Has('F'), listing || flags.Has('p')))
		}
	}
	return status
}

// markFunction changes the attributes of a function.
func (d *declarer) markFunction(name string, f *function) int {
	sh := d.sh
	switch {
	case f.attr&d.off&vars.Readonly != 0:
		return sh.Errorf("%s: %s: readonly function", d.name, name)
	case d.name == "export" && d.on&vars.Export != 0 && strings.ContainsAny(name, "/="):
		return sh.Errorf("export: %s: cannot export", name)
	}
	changed := *f
	changed.attr = (f.attr | d.on&(vars.Export|vars.Readonly|vars.Trace)) &^ d.off
	sh.functions.own(sh)[name] = &changed
	sh.env = nil
	return 0
}

func (d *declarer) describeFunction(name string, f *function, nameOnly, withAttributes bool) string {
	attributes := "declare -f" + f.attr.String() + " " + name + "\n"
	switch {
	case !nameOnly && withAttributes && f.attr != 0:
		return d.sh.FunctionSource(name) + attributes
	case !nameOnly:
		return d.sh.FunctionSource(name)
	case withAttributes:
		return attributes
	case d.sh.opts[optExtdebug]:
		return fmt.Sprintf("%s %d %s\n", name, f.line, f.file)
	}
	return name + "\n"
}
