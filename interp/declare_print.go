package interp

import (
	"cmp"
	"fmt"
	"strings"

	"copsh/interp/text"
	"copsh/interp/vars"
)

// formatDeclaration returns the command that would make a variable, as `declare -p` prints it: declare -x HOME="/root".
func formatDeclaration(name string, v *vars.Variable, locale text.Locale) string {
	return "declare -" + cmp.Or(v.Attr.String(), "-") + " " + formatAssignment(name, v, locale)
}

// formatAssignment returns name="value" or name=(list), or just the name of a variable that is not set.
func formatAssignment(name string, v *vars.Variable, locale text.Locale) string {
	if v.Holds == vars.HoldsNothing {
		return name
	}
	if v.Is(vars.AnyArray) {
		return name + "=" + formatList(v, locale)
	}
	s, _ := v.Scalar()
	return name + "=" + locale.DoubleQuote(s)
}

// formatList returns an array as ([0]="a" [1]="b"). For an associative array bash puts a space before the ).
func formatList(v *vars.Variable, locale text.Locale) string {
	words := v.Keys()
	values := v.Values()
	for i, key := range words {
		words[i] = "[" + quoteKey(key, locale) + "]=" + locale.DoubleQuote(values[i])
	}
	list := strings.Join(words, " ")
	if v.Is(vars.Assoc) && len(words) > 0 {
		list += " "
	}
	return "(" + list + ")"
}

// quoteKey puts a key in double quotes if it would not be read back as it stands.
func quoteKey(k string, locale text.Locale) string {
	if k == "@" || locale.QuoteIfNeeded(k) != k {
		return locale.DoubleQuote(k)
	}
	return k
}

// listVariables returns what set prints: the variables and, except in POSIX mode, the functions.
func (sh *Shell) listVariables() string {
	var out strings.Builder
	for _, sym := range sh.vars.Symbols() {
		v := variableForListing(sh, sym)
		if v.Holds != vars.HoldsNothing {
			out.WriteString(sym.Name + "=" + formatForSet(v, sh.locale, sh.opts[optPosix]) + "\n")
		}
	}
	if !sh.opts[optPosix] {
		for _, name := range sh.FunctionNames() {
			out.WriteString(sh.FunctionSource(name))
		}
	}
	return out.String()
}

// variableForListing returns a variable as a listing of all variables shows it. Only some of those that the shell
// computes get a value there: $RANDOM, for one, does not.
func variableForListing(sh *Shell, sym *vars.Symbol) *vars.Variable {
	v := sh.vars.Get(sym)
	s := &specialVars[sym.Special]
	showsValue := s.listed || s.isDefault || s.noLocal
	if showsValue || v.Is(vars.Assoc|vars.Readonly) {
		return sh.computeVar(sym, v)
	}
	return v
}

// formatForSet returns a value as `set` prints it, which only quotes where it must, and in POSIX mode never with $' '.
func formatForSet(v *vars.Variable, locale text.Locale, posix bool) string {
	s, _ := v.Scalar()
	switch {
	case v.Is(vars.AnyArray):
		return formatList(v, locale)
	case !posix:
		return locale.QuoteIfNeeded(s)
	case text.HasSpecial(s):
		return text.SingleQuote(s)
	}
	return s
}

// listAll serves a declaration without operands, by printing the variables that it selects.
// likeSet is for a plain `declare`, which prints what `set` does.
func (d *declarer) listAll(likeSet bool) int {
	sh := d.sh
	if likeSet && d.name != "local" {
		return sh.Print(d.name, sh.listVariables())
	}
	var out strings.Builder
	if d.name == "local" && sh.vars.Scope(sh.vars.FunctionScope()).Options != nil {
		out.WriteString("local -\n")
	}
	for _, sym := range sh.vars.Symbols() {
		v := variableForListing(sh, sym)
		if !d.selects(sym, v) {
			continue
		}
		if d.isExportOrReadonly && sh.opts[optPosix] {
			out.WriteString(d.posixCommand(v.Attr&vars.AnyArray) + formatAssignment(sym.Name, v, sh.locale) + "\n")
		} else {
			out.WriteString(formatDeclaration(sym.Name, v, sh.locale) + "\n")
		}
	}
	return sh.Print(d.name, out.String())
}

// selects reports whether listAll shows a variable. local shows those of the running function. For the others,
// -a or -A has to hold, and any one of the other attributes: `declare -arx` lists arrays that are readonly or exported.
func (d *declarer) selects(sym *vars.Symbol, v *vars.Variable) bool {
	if d.name == "local" {
		return d.sh.vars.Get(sym).Scope == d.scope
	}
	kind := d.on & vars.AnyArray
	if kind != 0 && !v.Is(kind) {
		return false
	}
	others := d.on &^ vars.AnyArray
	return others == 0 || v.Is(others)
}

// posixCommand returns how export and readonly start a line in POSIX mode: with their own name, and not "declare".
func (d *declarer) posixCommand(kind vars.Attr) string {
	if kind == 0 {
		return d.name + " "
	}
	return d.name + " -" + kind.String() + " "
}

// printNamed serves `declare -p name...`.
func (d *declarer) printNamed(names []string) (status int) {
	sh := d.sh
	for _, name := range names {
		v := sh.lookupVar(vars.Intern(name))
		if v == nil || d.name == "local" && v.Scope != d.scope {
			status = sh.Errorf("%s: %s: not found", d.name, name)
			continue
		}
		status |= sh.Print(d.name, formatDeclaration(name, v, sh.locale)+"\n")
	}
	return status
}

// runOnFunctions serves -f and -F: it prints functions, or changes their attributes.
func (d *declarer) runOnFunctions(names []string, flags Flags) (status int) {
	sh := d.sh
	if len(names) == 0 {
		d.listFunctions(flags.Has('F'))
		return 0
	}
	onlyForVariables := d.on & (vars.AnyArray | vars.Integer | vars.Nameref)
	if onlyForVariables != 0 && !d.isExportOrReadonly {
		return sh.Errorf("%s: -%.1s: invalid option", d.name, onlyForVariables)
	}
	changesAttributes := d.on|d.off != 0 && (d.isExportOrReadonly || !flags.Has('p'))
	for _, name := range names {
		f := sh.functions.entries[name]
		switch {
		case f != nil && changesAttributes:
			status |= d.markFunction(name, f)
		case f != nil:
			sh.Print(d.name, d.describeFunction(name, f, flags.Has('F'), flags.Has('p')))
		case d.isExportOrReadonly:
			status = sh.Errorf("%s: %s: not a function", d.name, name)
		case flags.Has('p'):
			status = sh.Errorf("%s: %s: not found", d.name, name)
		case strings.Index(name, "=") > 0:
			return sh.Errorf("%s: cannot use `-f' to make functions", d.name)
		default:
			status = 1
		}
	}
	return status
}

// listFunctions prints the functions that have any of the attributes that were given, or else all of them.
func (d *declarer) listFunctions(nameOnly bool) {
	sh := d.sh
	for _, name := range sh.FunctionNames() {
		f := sh.functions.entries[name]
		// A trap that ran during the output may have removed it.
		if f == nil || d.on != 0 && f.attr&d.on == 0 {
			continue
		}
		if d.isExportOrReadonly && sh.opts[optPosix] {
			sh.Print(d.name, d.name+" -f "+name+"\n")
		} else {
			sh.Print(d.name, d.describeFunction(name, f, nameOnly, true))
		}
	}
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
	sh.functions.writable(sh)[name] = &changed
	sh.env = nil
	return 0
}

// describeFunction returns what declare prints for a function: its definition for -f, and its name for -F.
// withAttributes asks for a line such as "declare -fx name" too, which for -F replaces the name.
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
