package python

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

// topLevelDefinition matches a function, a class or a variable of a module, and its group is the name.
const topLevelDefinition = `(?m)^(?:(?:async )?def |class )?(\w+) *[(:=]`

const builtinNames = `True False None abs all any bool dict enumerate filter float getattr hasattr input int isinstance
	len list map max min next open print range repr reversed round set sorted str sum super tuple type zip Exception
	ValueError TypeError KeyError RuntimeError`

// builtinAttributes returns the common methods of one of Python's own types.
func builtinAttributes(class string) []string {
	return strings.Fields(map[string]string{
		"str": "capitalize casefold center count encode endswith find format index isalnum isalpha isdigit islower " +
			"isspace isupper join ljust lower lstrip partition removeprefix removesuffix replace rfind rjust rsplit " +
			"rstrip split splitlines startswith strip title upper zfill",
		"list": "append clear copy count extend index insert pop remove reverse sort",
		"dict": "clear copy fromkeys get items keys pop popitem setdefault update values",
		"set":  "add clear copy difference discard intersection issubset issuperset pop remove union update",
	}[class])
}

// knownNames returns what could stand in the place of a name that Python has refused without a suggestion. They come
// from the text of the project, which is never run.
func (f fault) knownNames(name string) []string {
	switch f.kind {
	case "NameError":
		known := slices.DeleteFunc(f.namesInScope(), func(other string) bool { return other == name })
		return append(known, strings.Fields(builtinNames)...)
	case "TypeError":
		return f.parameters()
	}
	if module := plaintext.FirstMatch(`(?:^module|' from) '([\w.]+)'`, f.message); module != "" {
		standard := plaintext.FirstMatch(`\t`+regexp.QuoteMeta(module)+`: (.+)`, standardNames)
		return append(definedIn(f.findModule(module), topLevelDefinition), strings.Fields(standard)...)
	}
	class := plaintext.FirstMatch(`^(?:type object )?'(\w+)'`, f.message)
	const attribute = `(?m)(?:^[ \t]+(?:async )?def |\bself\.|^    )(\w+)(?:\(self|\(cls| *[:=][^=])`
	return append(definedIn(f.findDefinition("class "+class), attribute), builtinAttributes(class)...)
}

// definedIn returns the group of each match in the code of a file, which may be nil.
func definedIn(source *rule.Source, definition string) []string {
	if source == nil {
		return nil
	}
	return plaintext.AllMatches(definition, source.Code(literals))
}

// namesInScope returns the names that the fault's function uses up to the fault, and those that the file defines or
// imports outside any function.
func (f fault) namesInScope() []string {
	code := f.source.Code(literals)
	before := code[:f.source.End(f.line)]
	function := before[max(0, strings.LastIndex(before, "def ")):]
	imports := plaintext.AllMatches(importStatement, code)
	used := plaintext.AllMatches(`(?:^|[^\w.])([A-Za-z_]\w*)`, function+" "+strings.Join(imports, " "))
	return append(used, definedIn(f.source, topLevelDefinition)...)
}

// parameters returns those of the function that a TypeError names, as in "Cart.add() got an unexpected keyword".
func (f fault) parameters() []string {
	path := strings.Split(plaintext.FirstMatch(`^([\w.<>]+)\(\)`, f.message), ".")
	function := "def " + path[len(path)-1]
	owner := function
	if len(path) > 1 && path[len(path)-2] != "<locals>" {
		owner = "class " + path[len(path)-2]
	}
	source := f.findDefinition(owner)
	if source == nil {
		return nil
	}
	code := source.Code(literals)
	code = code[definitionOf(owner).FindStringIndex(code)[0]:]
	start := strings.Index(code, function+"(")
	if start < 0 {
		return nil
	}
	return plaintext.AllMatches(`[(,]\s*(\w+)`, code[start:endOfStatement(code, start)])
}

func definitionOf(heading string) *regexp.Regexp {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(heading) + `[(:]`)
}

// findDefinition returns the fault's own file if it has a definition such as "class Cart", or else the only file of the
// project that has, or nil.
func (f fault) findDefinition(heading string) *rule.Source {
	definition := definitionOf(heading)
	defines := func(s *rule.Source) bool {
		return strings.Contains(s.Text(), heading) && definition.MatchString(s.Code(literals))
	}
	if defines(f.source) {
		return f.source
	}
	return f.sources.Only(func(path string) bool { return filepath.Ext(path) == ".py" }, defines)
}

// findModule returns the project's file for a module such as shop.cart, or nil.
func (f fault) findModule(module string) *rule.Source {
	stem := "/" + strings.ReplaceAll(module, ".", "/")
	isModule := func(path string) bool {
		return strings.HasSuffix(path, stem+".py") || strings.HasSuffix(path, stem+"/__init__.py")
	}
	return f.sources.Only(isModule, rule.AnySource)
}
