package compspec

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/proc"
)

// action lists the things of one kind. Those that do not start with the word are dropped afterwards.
type action func(sh *interp.Shell, word string) []string

// fixed makes an action of a list that does not depend on the word.
func fixed(list func(sh *interp.Shell) []string) action {
	return func(sh *interp.Shell, _ string) []string { return list(sh) }
}

// variables lists the variables with one of some attributes, given as the letters of declare. "" lists all.
func variables(attributes string) action {
	return fixed(func(sh *interp.Shell) []string { return sh.VariableNames(attributes) })
}

func tableNames(t interp.Table) action {
	return fixed(func(sh *interp.Shell) []string { return slices.Sorted(maps.Keys(sh.Table(t))) })
}

// firstFields lists the first field of each line of a system file such as /etc/passwd.
func firstFields(file, separators string) action { return fileFields(file, separators, 0, 1) }

// fileFields lists the fields of each line of a system file, from one index up to another.
func fileFields(file, separators string, from, to int) action {
	return func(*interp.Shell, string) (names []string) {
		content, _ := os.ReadFile(file) // a file that is missing offers nothing
		for line := range strings.Lines(string(content)) {
			line, _, _ = strings.Cut(line, "#")
			fields := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(separators, r) })
			names = append(names, fields[min(from, len(fields)):min(to, len(fields))]...)
		}
		return names
	}
}

// maxHostFields bounds the fields that are taken from one line of /etc/hosts.
const maxHostFields = 99

// hostNames lists the hosts in $HOSTFILE, or in /etc/hosts if that names no file.
func hostNames(sh *interp.Shell, word string) []string {
	file := sh.Get("HOSTFILE")
	if !sh.UnaryTest('f', file) {
		file = "/etc/hosts"
	}
	return fileFields(sh.Path(file), " \t\r\n", 1, maxHostFields)(sh, word)
}

func isIn(state proc.State) func(*proc.Job) bool {
	return func(j *proc.Job) bool { return j.State() == state }
}

// jobNames lists the first word of the command of some jobs.
func jobNames(keep func(*proc.Job) bool) action {
	return func(sh *interp.Shell, _ string) (names []string) {
		for _, j := range sh.Jobs() {
			if keep(j) {
				name, _, _ := strings.Cut(j.Text(), " ")
				names = append(names, name)
			}
		}
		return names
	}
}

// actions holds what each argument of -A lists. A new one also needs a place in actionOrder.
var actions = map[string]action{
	"alias":     tableNames(interp.Aliases),
	"arrayvar":  variables("aA"),
	"binding":   editorFunctions,
	"builtin":   fixed((*interp.Shell).BuiltinNames),
	"command":   commands,
	"directory": directories,
	"disabled":  tableNames(interp.Disabled),
	"enabled":   enabledBuiltins,
	"export":    variables("x"),
	"file":      files,
	"function":  fixed((*interp.Shell).FunctionNames),
	"group":     firstFields("/etc/group", ":\n"),
	"helptopic": fixed((*interp.Shell).BuiltinNames),
	"hostname":  hostNames,
	"job":       jobNames(func(*proc.Job) bool { return true }),
	"keyword":   func(*interp.Shell, string) []string { return interp.Keywords() },
	"running":   jobNames(isIn(proc.Running)),
	"service":   firstFields("/etc/services", " \t\n"),
	"setopt":    func(*interp.Shell, string) []string { return interp.OptionNames(false) },
	"shopt":     func(*interp.Shell, string) []string { return interp.OptionNames(true) },
	"signal":    trapNames,
	"stopped":   jobNames(isIn(proc.Stopped)),
	"user":      firstFields("/etc/passwd", ":\n"),
	"variable":  variables(""),
}

// actionOrder is the order in which bash lists the kinds, however they were asked for.
var actionOrder = []string{
	"alias", "arrayvar", "binding", "builtin", "disabled", "enabled", "export", "function", "helptopic", "hostname",
	"job", "keyword", "running", "setopt", "shopt", "signal", "stopped", "variable",
	"command", "file", "user", "group", "service", "directory",
}

func editorFunctions(sh *interp.Shell, _ string) []string {
	return strings.Fields(sh.Output("builtin bind -l"))
}

func enabledBuiltins(sh *interp.Shell, _ string) []string {
	return slices.DeleteFunc(sh.BuiltinNames(), func(name string) bool {
		_, disabled := sh.Table(interp.Disabled)[name]
		return disabled
	})
}

// trapNames lists the signals, and the other conditions that trap takes.
func trapNames(*interp.Shell, string) []string {
	names := []string{"EXIT"}
	for _, name := range proc.SignalNames() {
		names = append(names, "SIG"+name)
	}
	return append(names, "DEBUG", "ERR", "RETURN")
}

// hasPrefix compares the names of files and commands, ignoring case if the editor's completion-ignore-case is on.
// With completion-map-case too, - and _ are alike.
func hasPrefix(sh *interp.Shell, name, prefix string) bool {
	settings := sh.Table(interp.EditorSettings)
	if settings["completion-ignore-case"] == "on" {
		name, prefix = strings.ToLower(name), strings.ToLower(prefix)
		if settings["completion-map-case"] == "on" {
			name, prefix = strings.ReplaceAll(name, "_", "-"), strings.ReplaceAll(prefix, "_", "-")
		}
	}
	return strings.HasPrefix(name, prefix)
}

func files(sh *interp.Shell, word string) []string {
	dir, name := path.Split(word)
	skipsHidden := name == "" && sh.Table(interp.EditorSettings)["match-hidden-files"] == "off"
	paths := sh.ListDir(dir)
	if strings.HasPrefix(name, ".") && sh.IsDir(sh.ExpandTilde(dir+".")) {
		paths = append([]string{dir + ".", dir + ".."}, paths...)
	}
	return slices.DeleteFunc(paths, func(file string) bool {
		isHidden := strings.HasPrefix(file[len(dir):], ".")
		return skipsHidden && isHidden || !hasPrefix(sh, file, word)
	})
}

func directories(sh *interp.Shell, word string) []string {
	return slices.DeleteFunc(files(sh, word), func(file string) bool { return !sh.IsDir(sh.ExpandTilde(file)) })
}

// commands lists the names that can be run, or the executable files if the word is a path.
func commands(sh *interp.Shell, word string) []string {
	if strings.Contains(word, "/") {
		cannotRun := func(file string) bool { return !sh.UnaryTest('x', sh.ExpandTilde(file)) }
		return slices.DeleteFunc(files(sh, word), cannotRun)
	}
	return sh.Commands(func(name string) bool { return hasPrefix(sh, name, word) })
}

func withPrefix(names []string, word string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, word) })
}

// ListAction returns the names of one kind, as -A has them, that start with a word.
func ListAction(sh *interp.Shell, kind, word string) []string {
	names := actions[kind](sh, word)
	if kind == "file" || kind == "directory" || kind == "command" {
		return names // these have been matched with hasPrefix already
	}
	return withPrefix(names, word)
}
