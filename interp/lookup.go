package interp

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Keywords returns the reserved words.
func Keywords() []string {
	return []string{
		"if", "then", "else", "elif", "fi", "case", "esac", "for", "select", "while", "until", "do", "done", "in",
		"function", "time", "{", "}", "!", "[[", "]]", "coproc",
	}
}

// IsCommandWord reports whether a name means anything at the start of a command: an alias, a keyword, a function,
// a builtin or a program.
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

// pathCandidates yields dir/name for each directory of a list such as $PATH, where an empty entry is the current one.
func pathCandidates(dirs, name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := range strings.SplitSeq(dirs, ":") {
			if dir == "" {
				dir = "."
			}
			if !yield(strings.TrimSuffix(dir, "/") + "/" + name) {
				return
			}
		}
	}
}

// SearchPath returns the first program of a name in $PATH. Failing that it returns a file of the name that
// cannot be run, so that the error can say so, and failing that "".
func (sh *Shell) SearchPath(name string) string { return sh.searchIn(sh.valueOf(symPath), name) }

// searchIn is SearchPath for any list of directories. A name with a slash is returned as it is.
func (sh *Shell) searchIn(dirs, name string) string {
	if strings.Contains(name, "/") {
		return name
	}
	var notExecutable string
	for path := range pathCandidates(dirs, name) {
		// bash understands PATH='~/bin', although the programs that it starts do not.
		if path[0] == '~' && !sh.opts[optPosix] {
			path = sh.ExpandTilde(path)
		}
		if kind := sh.fileKind(path); kind == 0 || kind == unix.S_IFDIR {
			continue
		}
		if accessible(sh.Path(path), unix.X_OK) {
			return path
		}
		if notExecutable == "" {
			notExecutable = path
		}
	}
	return notExecutable
}

// findProgram is SearchPath with the table that `hash` shows. As in bash, a remembered path is used even if the program
// has since gone, unless checkhash or POSIX mode is on.
func (sh *Shell) findProgram(name string) string {
	trusted := !sh.opts[optCheckhash] && !sh.opts[optPosix]
	if path, ok := sh.Table(Hashed)[name]; ok && (trusted || sh.isExecutable(path)) {
		sh.countHit(name)
		return path
	}
	path := sh.SearchPath(name)
	if path == "" && sh.valueOf(symPath) == "" {
		// With nowhere to search, bash tries the name as a file.
		return name
	}
	foundInPath := path != "" && path != name
	if foundInPath && sh.opts[optHashall] && sh.isExecutable(path) {
		sh.EditTable(Hashed)[name] = path
		sh.EditTable(HashHits)[name] = "1"
	}
	return path
}

// countHit notes that the remembered path of a command was used.
func (sh *Shell) countHit(name string) {
	hits, _ := strconv.Atoi(sh.Table(HashHits)[name])
	sh.EditTable(HashHits)[name] = strconv.Itoa(hits + 1)
}

// HashAs remembers a path for a command, as `hash -p` does. It reports one that a restricted shell does not allow,
// and then returns false.
func (sh *Shell) HashAs(name, path string) bool {
	if sh.refuseHashIfRestricted(path) {
		return false
	}
	if sh.restricted {
		path = sh.SearchPath(path)
	}
	sh.EditTable(Hashed)[name] = path
	delete(sh.EditTable(HashHits), name)
	return true
}

// DefineAlias makes an alias. It reports a bad name, and then returns false.
func (sh *Shell) DefineAlias(name, value string) bool {
	if strings.ContainsAny(name, " \t\n/$`'\"\\;&|()<>") {
		sh.commandErrorf(sh.builtinName, "`%s': invalid alias name", name)
		return false
	}
	sh.EditTable(Aliases)[name] = value
	return true
}

// Commands returns the names of everything that can be run and that keep accepts, for completion.
// A name may come twice.
func (sh *Shell) Commands(keep func(name string) bool) []string {
	aliases := slices.Sorted(maps.Keys(sh.Table(Aliases)))
	names := slices.Concat(aliases, Keywords(), sh.FunctionNames(), sh.BuiltinNames())
	names = slices.DeleteFunc(names, func(name string) bool { return !keep(name) })
	for dir := range pathCandidates(sh.valueOf(symPath), "") {
		for _, path := range sh.ListDir(dir) {
			name := strings.TrimPrefix(path, dir)
			if keep(name) && sh.isExecutable(path) {
				names = append(names, name)
			}
		}
	}
	return names
}
