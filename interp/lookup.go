package interp

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Builtin is a command that runs inside the shell. args starts with its name, and is only valid during the call.
type Builtin func(sh *Shell, args []string) int

// specialBuiltins are those that POSIX sets apart.
var specialBuiltins = []string{
	".", ":", "break", "continue", "eval", "exec", "exit", "export", "readonly", "return", "set", "shift", "source",
	"times", "trap", "unset",
}

// coreBuiltins are part of the language.
var coreBuiltins map[string]Builtin

func init() {
	coreBuiltins = map[string]Builtin{
		".": source, ":": func(*Shell, []string) int { return 0 }, "break": breakOrContinue, "builtin": runBuiltin,
		"caller": caller, "command": command, "continue": breakOrContinue, "declare": declare, "eval": eval, "exec": exec,
		"exit": exit, "export": export, "let": let, "local": declare, "logout": exit, "readonly": export,
		"return": returnBuiltin, "set": set, "shift": shift, "shopt": shopt, "source": source, "times": times,
		"trap": trap, "type": typeBuiltin, "typeset": declare, "unset": unset,
	}
}

func allBuiltins(regular map[string]Builtin) map[string]Builtin {
	all := maps.Clone(coreBuiltins)
	maps.Copy(all, regular)
	return all
}

func (sh *Shell) builtin(name string) Builtin {
	if _, off := sh.Table(Disabled)[name]; off {
		return nil
	}
	return sh.builtins[name]
}

// BuiltinNames returns the sorted names of the builtins, whether they are turned off or not.
func (sh *Shell) BuiltinNames() []string { return slices.Sorted(maps.Keys(sh.builtins)) }

// Keywords returns the reserved words.
func Keywords() []string {
	return []string{
		"if", "then", "else", "elif", "fi", "case", "esac", "for", "select", "while", "until", "do", "done", "in",
		"function", "time", "{", "}", "!", "[[", "]]", "coproc",
	}
}

// IsCommandWord reports whether a word at the start of a command would be something that can be run.
func (sh *Shell) IsCommandWord(name string) bool {
	return len(commandSearch{}.find(sh, name)) > 0
}

// IsRunnable reports whether a name is that of a function, a builtin or a program.
func (sh *Shell) IsRunnable(name string) bool {
	return sh.HasFunction(name) || sh.builtin(name) != nil || sh.isExecutable(sh.SearchPath(name))
}

func (sh *Shell) isExecutable(path string) bool {
	kind := sh.fileKind(path)
	return kind != 0 && kind != unix.S_IFDIR && accessible(sh.Path(path), unix.X_OK)
}

// candidates yields the paths at which a search list may hold a name.
func candidates(list, name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := range strings.SplitSeq(list, ":") {
			if !yield(strings.TrimSuffix(cmp.Or(dir, "."), "/") + "/" + name) {
				return
			}
		}
	}
}

// SearchPath returns the first program of a name in $PATH. Failing that it returns a file of the name that
// cannot be run, so that the error can say so, and failing that "".
func (sh *Shell) SearchPath(name string) string { return sh.searchIn(sh.value(symPath), name) }

func (sh *Shell) searchIn(list, name string) (found string) {
	if strings.Contains(name, "/") {
		return name
	}
	for path := range candidates(list, name) {
		if path[0] == '~' && !sh.opts[optPosix] {
			path = sh.ExpandTilde(path)
		}
		if kind := sh.fileKind(path); kind == 0 || kind == unix.S_IFDIR {
			continue
		}
		if accessible(sh.Path(path), unix.X_OK) {
			return path
		}
		found = cmp.Or(found, path)
	}
	return found
}

// findProgram is SearchPath with a memory. As in bash, a remembered path is trusted unless checkhash is on.
func (sh *Shell) findProgram(name string) string {
	trusted := !sh.opts[optCheckhash] && !sh.opts[optPosix]
	if path, ok := sh.Table(Hashed)[name]; ok && (trusted || sh.isExecutable(path)) {
		sh.countHit(name)
		return path
	}
	path := sh.SearchPath(name)
	if path == "" && sh.value(symPath) == "" {
		// With nowhere to search, bash tries the name as a file.
		return name
	}
	if path != name && path != "" && sh.opts[optHashall] && sh.isExecutable(path) {
		sh.EditTable(Hashed)[name], sh.EditTable(Hits)[name] = path, "1"
	}
	return path
}

// countHit notes that the remembered path of a command was used.
func (sh *Shell) countHit(name string) {
	hits, _ := strconv.Atoi(sh.Table(Hits)[name])
	sh.EditTable(Hits)[name] = strconv.Itoa(hits + 1)
}

// HashAs remembers a path for a command. It reports one that is not allowed, and then returns false.
func (sh *Shell) HashAs(name, path string) bool {
	if sh.refusesHashing(path) {
		return false
	}
	if sh.language.Restricted {
		path = sh.SearchPath(path)
	}
	sh.EditTable(Hashed)[name] = path
	delete(sh.EditTable(Hits), name)
	return true
}

// DefineAlias makes an alias. It reports a bad name, and then returns false.
func (sh *Shell) DefineAlias(name, value string) bool {
	if strings.ContainsAny(name, " \t\n/$`'\"\\;&|()<>") {
		sh.errorAs(sh.language.Builtin, "`%s': invalid alias name", name)
		return false
	}
	sh.EditTable(Aliases)[name] = value
	return true
}

// IsSpecialBuiltin reports whether POSIX sets a builtin apart.
func IsSpecialBuiltin(name string) bool { return slices.Contains(specialBuiltins, name) }

// Commands returns the names that keep accepts, of everything that can be run. A name may come twice.
func (sh *Shell) Commands(keep func(name string) bool) []string {
	aliases := slices.Sorted(maps.Keys(sh.Table(Aliases)))
	names := slices.Concat(aliases, Keywords(), sh.FunctionNames(), sh.BuiltinNames())
	names = slices.DeleteFunc(names, func(name string) bool { return !keep(name) })
	for dir := range candidates(sh.value(symPath), "") {
		for _, path := range sh.Files(dir) {
			if keep(path[len(dir):]) && sh.isExecutable(path) {
				names = append(names, path[len(dir):])
			}
		}
	}
	return names
}
