package interp

import (
	"cmp"
	"slices"
	"strings"

	"copsh/interp/text"
)

// standardPath is where `command -p` looks for programs.
const standardPath = "/bin:/usr/bin"

// commandKind is what sort of thing a command's name stands for, in the words of `type -t`.
type commandKind string

const (
	kindAlias    commandKind = "alias"
	kindKeyword  commandKind = "keyword"
	kindFunction commandKind = "function"
	kindBuiltin  commandKind = "builtin"
	kindFile     commandKind = "file"
)

// commandMatch is one thing that a command's name stands for.
type commandMatch struct {
	name   string
	kind   commandKind
	detail string // the text of an alias, or the path of a file
	hashed bool   // the path is the one that the shell remembers
}

// commandSearch says how to look a command's name up. Its zero value finds what the shell would run.
type commandSearch struct {
	all         bool   // type -a: go on after the first match
	noFunctions bool   // type -f
	filesOnly   bool   // type -P
	absolute    bool   // findAndCountHit gives a full path for a program in a relative directory of $PATH
	path        string // where to look instead of $PATH
}

// find returns what a name stands for, in the order in which the shell tries them.
func (s commandSearch) find(sh *Shell, name string) []commandMatch {
	dirs := cmp.Or(s.path, sh.valueOf(symPath))
	var found []commandMatch
	if !s.filesOnly {
		found = s.findInShell(sh, name)
	}
	if len(found) > 0 && !s.all {
		return found[:1]
	}
	return append(found, s.findFiles(sh, dirs, name)...)
}

// findInShell returns the alias, the keyword, the function and the builtin of a name, as far as they exist.
func (s commandSearch) findInShell(sh *Shell, name string) []commandMatch {
	var found []commandMatch
	if value, ok := sh.Table(Aliases)[name]; ok && sh.opts[optExpandAliases] {
		found = append(found, commandMatch{name: name, kind: kindAlias, detail: value})
	}
	if slices.Contains(Keywords(), name) {
		found = append(found, commandMatch{name: name, kind: kindKeyword})
	}
	if !s.noFunctions && sh.HasFunction(name) {
		found = append(found, commandMatch{name: name, kind: kindFunction})
	}
	if sh.builtin(name) != nil {
		found = append(found, commandMatch{name: name, kind: kindBuiltin})
	}
	return found
}

func (s commandSearch) findFiles(sh *Shell, dirs, name string) []commandMatch {
	if name == "" {
		return nil
	}
	if strings.Contains(name, "/") {
		if !sh.isExecutable(name) {
			return nil
		}
		return []commandMatch{{name: name, kind: kindFile, detail: name}}
	}
	if s.all {
		var found []commandMatch
		for path := range pathCandidates(dirs, name) {
			if sh.isExecutable(path) {
				found = append(found, commandMatch{name: name, kind: kindFile, detail: path})
			}
		}
		return found
	}
	if path, ok := sh.Table(Hashed)[name]; ok && s.path == "" {
		return []commandMatch{{name: name, kind: kindFile, detail: path, hashed: true}}
	}
	path := sh.searchIn(dirs, name)
	// For want of a program, bash names a file in $PATH that cannot be run, except in POSIX mode.
	mustBeExecutable := sh.opts[optPosix] || dirs == ""
	if path == "" || mustBeExecutable && !sh.isExecutable(path) {
		return nil
	}
	return []commandMatch{{name: name, kind: kindFile, detail: path}}
}

// findAndCountHit is find for type and `command -v`, which count as a hit on a remembered path, as `hash` shows.
func (s commandSearch) findAndCountHit(sh *Shell, name string) []commandMatch {
	found := s.find(sh, name)
	for i, m := range found {
		foundInPath := m.kind == kindFile && !strings.Contains(name, "/")
		if m.hashed {
			sh.countHit(name)
		} else if s.absolute && foundInPath && m.detail[0] != '/' {
			found[i].detail = strings.TrimSuffix(sh.Dir(false), "/") + "/" + strings.TrimPrefix(m.detail, "./")
		}
	}
	return found
}

// withShortOptions rewrites the obsolete long options of type, so that -type and --type both become -t.
func withShortOptions(args []string) []string {
	args = slices.Clone(args)
	for i := 1; i < len(args) && strings.HasPrefix(args[i], "-"); i++ {
		long := strings.TrimPrefix(args[i][1:], "-")
		if long == "type" || long == "path" || long == "all" {
			args[i] = "-" + long[:1]
		}
	}
	return args
}

// describe returns what type and `command -V` print for the match.
func (m commandMatch) describe(sh *Shell) string {
	switch {
	case m.kind == kindAlias:
		return m.name + " is aliased to `" + m.detail + "'\n"
	case m.kind == kindFunction:
		return m.name + " is a function\n" + sh.FunctionSource(m.name)
	case m.hashed:
		return m.name + " is hashed (" + m.detail + ")\n"
	case m.kind == kindFile:
		return m.name + " is " + m.detail + "\n"
	case sh.opts[optPosix] && IsSpecialBuiltin(m.name):
		return m.name + " is a special shell builtin\n"
	}
	return m.name + " is a shell " + string(m.kind) + "\n"
}

// typeBuiltin is type. It fails if any of the names is not found.
func typeBuiltin(sh *Shell, args []string) (status int) {
	flags, names, ok := sh.ParseFlags(withShortOptions(args), "afptP")
	if !ok {
		return 2
	}
	search := commandSearch{all: flags.Has('a'), noFunctions: flags.Has('f'), filesOnly: flags.Has('P')}
	format := flags.Last("tpP")
	verbose := format == 0
	for _, name := range names {
		found := search.findAndCountHit(sh, name)
		if len(found) == 0 {
			status = 1
			if verbose {
				sh.Errorf("type: %s: not found", name)
			}
		}
		for _, m := range found {
			switch {
			case verbose:
				sh.Print("type", m.describe(sh))
			case format == 't':
				sh.Print("type", string(m.kind)+"\n")
			case m.kind == kindFile:
				sh.Print("type", m.detail+"\n")
			}
		}
	}
	return status
}

// command is the builtin of that name. It runs a builtin or a program even if a function has its name, or with -v or
// -V says what a name stands for.
func command(sh *Shell, args []string) int {
	flags, args, ok := sh.ParseFlags(args, "pvV")
	if !ok {
		return 2
	}
	if len(args) == 0 {
		return 0
	}
	var path string
	if flags.Has('p') {
		if sh.RefuseIfRestricted("command: -p") {
			return 1
		}
		path = standardPath
	}
	if format := flags.Last("vV"); format != 0 {
		return identifyCommands(sh, args, path, format == 'V')
	}
	if path != "" && sh.builtin(args[0]) == nil {
		sh.notifyHandlers(args...)
		return sh.runPath(&simpleCommand{location: *sh.currentCommand}, sh.searchIn(path, args[0]), args)
	}
	sh.wrappedBuiltin = sh.currentCommand
	sh.builtinName = args[0]
	return sh.runCommand(&simpleCommand{location: *sh.currentCommand}, args)
}

// identifyCommands is `command -v`, or if verbose `command -V`. Unlike type, it succeeds if any name is found.
func identifyCommands(sh *Shell, names []string, path string, verbose bool) int {
	search := commandSearch{path: path, absolute: verbose || sh.opts[optPosix]}
	status := 1
	for _, name := range names {
		found := search.findAndCountHit(sh, name)
		if len(found) == 0 {
			if verbose {
				sh.Errorf("command: %s: not found", name)
			}
			continue
		}
		m := found[0]
		switch {
		case verbose:
			status = sh.Print("command", m.describe(sh))
		case m.kind == kindAlias:
			status = sh.Print("command", "alias "+name+"="+text.SingleQuote(m.detail)+"\n")
		default:
			status = sh.Print("command", cmp.Or(m.detail, name)+"\n")
		}
	}
	return status
}

// runBuiltin is `builtin`, which runs a builtin even if a function has its name.
func runBuiltin(sh *Shell, args []string) int {
	_, args, ok := sh.ParseFlags(args, "")
	if !ok {
		return 2
	}
	if len(args) == 0 {
		return 0
	}
	builtin := sh.builtin(args[0])
	if builtin == nil {
		return sh.Errorf("builtin: %s: not a shell builtin", args[0])
	}
	sh.wrappedBuiltin = sh.currentCommand
	sh.builtinName = args[0]
	return builtin(sh, args)
}
