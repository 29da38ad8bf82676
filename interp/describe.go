package interp

import (
	"cmp"
	"slices"
	"strings"

	"copsh/interp/text"
)

const standardPath = "/bin:/usr/bin"

// meaning is one thing that a command's name stands for.
type meaning struct {
	kind, detail string
	hashed       bool
}

type search struct {
	all, noFunctions, filesOnly bool
	path                        string // instead of $PATH
}

func (sh *Shell) meanings(name string, s search) []meaning {
	var found []meaning
	add := func(is bool, kind, detail string) {
		if is && !s.filesOnly && (s.all || found == nil) {
			found = append(found, meaning{kind: kind, detail: detail})
		}
	}
	value, isAlias := sh.Table(Aliases)[name]
	add(isAlias && sh.opts[optExpandAliases], "alias", value)
	add(slices.Contains(Keywords(), name), "keyword", "")
	add(!s.noFunctions && sh.HasFunction(name), "function", "")
	add(sh.builtin(name) != nil, "builtin", "")
	list := cmp.Or(s.path, sh.value(symPath))
	hashed, isHashed := sh.Table(Hashed)[name]
	switch {
	case found != nil && !s.all, name == "":
	case strings.Contains(name, "/"):
		if sh.isExecutable(name) {
			found = append(found, meaning{kind: "file", detail: name})
		}
	case s.all:
		for path := range candidates(list, name) {
			if sh.isExecutable(path) {
				found = append(found, meaning{kind: "file", detail: path})
			}
		}
	case isHashed && s.path == "":
		found = append(found, meaning{"file", hashed, true})
	default:
		path := sh.searchIn(list, name)
		if path != "" && (!sh.opts[optPosix] && list != "" || sh.isExecutable(path)) {
			found = append(found, meaning{kind: "file", detail: path})
		}
	}
	return found
}

// lookUp is meanings for type and command, which count as a use of a remembered path.
// With absolute, a program that was found in a relative directory of $PATH gets its full path.
func (sh *Shell) lookUp(name string, s search, absolute bool) []meaning {
	found := sh.meanings(name, s)
	for i, m := range found {
		switch {
		case m.hashed:
			sh.countHit(name)
		case absolute && m.kind == "file" && m.detail[0] != '/' && !strings.Contains(name, "/"):
			found[i].detail = strings.TrimSuffix(sh.Dir(false), "/") + "/" + strings.TrimPrefix(m.detail, "./")
		}
	}
	return found
}

// withShortOptions spells the long options that type has had since before POSIX as letters.
func withShortOptions(args []string) []string {
	args = slices.Clone(args)
	for i := 1; i < len(args) && strings.HasPrefix(args[i], "-"); i++ {
		if long := strings.TrimPrefix(args[i][1:], "-"); long == "type" || long == "path" || long == "all" {
			args[i] = "-" + long[:1]
		}
	}
	return args
}

func (sh *Shell) sentence(name string, m meaning) string {
	switch {
	case m.kind == "alias":
		return name + " is aliased to `" + m.detail + "'\n"
	case m.kind == "function":
		return name + " is a function\n" + sh.FunctionSource(name)
	case m.hashed:
		return name + " is hashed (" + m.detail + ")\n"
	case m.kind == "file":
		return name + " is " + m.detail + "\n"
	case sh.opts[optPosix] && slices.Contains(specialBuiltins, name):
		return name + " is a special shell builtin\n"
	}
	return name + " is a shell " + m.kind + "\n"
}

// typeBuiltin is the type builtin.
func typeBuiltin(sh *Shell, args []string) (status int) {
	flags, names, ok := sh.Flags(withShortOptions(args), "afptP")
	if !ok {
		return 2
	}
	s := search{all: flags.Has('a'), noFunctions: flags.Has('f'), filesOnly: flags.Has('P')}
	brief := flags.Has('t') || flags.Has('p') || flags.Has('P')
	for _, name := range names {
		found := sh.lookUp(name, s, false)
		if len(found) == 0 {
			status = 1
			if !brief {
				sh.Errorf("type: %s: not found", name)
			}
		}
		for _, m := range found {
			switch {
			case !brief:
				sh.Print("type", sh.sentence(name, m))
			case flags.Last("tpP") == 't':
				sh.Print("type", m.kind+"\n")
			case m.kind == "file":
				sh.Print("type", m.detail+"\n")
			}
		}
	}
	return status
}

func command(sh *Shell, args []string) int {
	flags, args, ok := sh.Flags(args, "pvV")
	var s search
	if flags.Has('p') {
		s.path = standardPath
	}
	switch {
	case !ok:
		return 2
	case len(args) == 0:
		return 0
	case flags.Has('p') && sh.RefuseIfRestricted("command: -p"):
		return 1
	case flags.Has('v') || flags.Has('V'):
		return sh.identify(args, s, flags.Last("vV") == 'V')
	case s.path != "" && sh.builtin(args[0]) == nil:
		sh.announce(args...)
		return sh.runPath(&simple{site: *sh.command}, sh.searchIn(s.path, args[0]), args)
	}
	sh.excused, sh.language.Builtin = sh.command, args[0]
	return sh.runCommand(&simple{site: *sh.command}, args)
}

func (sh *Shell) identify(names []string, s search, verbose bool) int {
	status := 1
	for _, name := range names {
		found := sh.lookUp(name, s, verbose || sh.opts[optPosix])
		if len(found) == 0 {
			if verbose {
				sh.Errorf("command: %s: not found", name)
			}
			continue
		}
		switch m := found[0]; {
		case verbose:
			status = sh.Print("command", sh.sentence(name, m))
		case m.kind == "alias":
			status = sh.Print("command", "alias "+name+"="+text.Single(m.detail)+"\n")
		default:
			status = sh.Print("command", cmp.Or(m.detail, name)+"\n")
		}
	}
	return status
}

func runBuiltin(sh *Shell, args []string) int {
	_, args, ok := sh.Flags(args, "")
	if !ok {
		return 2
	}
	if len(args) == 0 {
		return 0
	}
	if builtin := sh.builtin(args[0]); builtin != nil {
		sh.excused, sh.language.Builtin = sh.command, args[0]
		return builtin(sh, args)
	}
	return sh.Errorf("builtin: %s: not a shell builtin", args[0])
}
