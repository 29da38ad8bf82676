package risk

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/copilot/risk/dryrun"
	"copsh/internal/sys/cmdline"
	"copsh/interp/parse"
)

// systemDirs are the directories that a machine cannot do without.
var systemDirs = []string{
	"/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib64", "/opt", "/root", "/sbin", "/srv", "/usr", "/usr/bin",
	"/usr/lib", "/var", "/var/lib", "/Applications", "/Library", "/System", "/Users",
}

// catastrophe describes what a command would destroy that nobody means to lose, as in "deletes everything on this
// machine, because $PREFIX is empty". It returns "" for any other command.
func catastrophe(call dryrun.Call) string {
	c := commandOf(call)
	if disk := writtenDisk(c); disk != "" {
		return "overwrites the disk " + disk
	}
	action := "deletes "
	paths := deletedTrees(c)
	followLinks := false
	if changesPermissionsOfTree(c) {
		action = "changes the permissions of "
		paths = c.Operands()
		followLinks = true
	}
	if len(paths) == 0 {
		return ""
	}
	victim := newTargets(call, paths, followLinks).describeVital(homeOf(call))
	if victim == "" {
		return ""
	}
	return action + victim + blameEmptyVariables(call)
}

// deletedTrees returns the paths under which a command may delete everything.
func deletedTrees(c cmdline.Command) []string {
	args := c.Args[1:]
	operands := c.Operands()
	switch {
	case c.Is("rm") && hasFlag(args, "rR", "--recursive"):
		return operands
	case c.Is("find") && findDeletesAll(args):
		firstOption := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") })
		if firstOption == 0 {
			return []string{"."}
		}
		return args[:firstOption]
	case c.Is("rsync") && hazard(c) != None && len(operands) > 1:
		// `rsync --delete src/ dst` deletes whatever dst has and src lacks. Without the slash it works in dst/src.
		source := operands[len(operands)-2]
		if strings.HasSuffix(source, "/") && !hasFlag(args, "n", "--dry-run") {
			return operands[len(operands)-1:]
		}
	}
	return nil
}

// broadFindOptions are the options of find that spare too little to count as narrowing its search.
var broadFindOptions = []string{"-mindepth", "-depth", "-xdev", "-type", "-print"}

// findDeletesAll reports whether the arguments of find delete what it finds, with no test such as -name before that.
func findDeletesAll(args []string) bool {
	for i, arg := range args {
		switch {
		case arg == "-delete":
			return true
		case arg == "-exec":
			return slices.Contains(args[i:], "rm")
		case strings.HasPrefix(arg, "-") && !slices.Contains(broadFindOptions, arg):
			return false
		}
	}
	return false
}

// resolve returns the absolute path, free of links, that a path leads to from a directory. As with rm, a link at its
// end is followed only if a slash comes after it, unless followLinks is set.
func resolve(dir, path string, followLinks bool) string {
	if !filepath.IsAbs(path) {
		path = dir + "/" + path // filepath.Join would drop a final slash, and remove link/.. unresolved
	}
	parent, name := filepath.Split(path)
	if followLinks || name == "." || name == ".." {
		parent = path
		name = ""
	}
	if target, err := filepath.EvalSymlinks(parent); err == nil {
		parent = target
	}
	return filepath.Join(parent, name)
}

// homeOf returns the resolved path of a command's $HOME, or "".
func homeOf(call dryrun.Call) string {
	home := call.Env.Get("HOME").String()
	if home == "" {
		return ""
	}
	return resolve("/", home, true)
}

// targets are the trees that a command works on.
type targets struct {
	paths       map[string]bool // resolved
	followLinks bool
	hasStar     bool // the command was written with * or /*
}

// newTargets resolves the paths of a command. It leaves out those that only a real run would tell.
func newTargets(call dryrun.Call, paths []string, followLinks bool) targets {
	t := targets{
		paths:       map[string]bool{},
		followLinks: followLinks,
		hasStar:     strings.Contains(call.Source, "/*") || slices.Contains(strings.Fields(call.Source), "*"),
	}
	dirIsKnown := !strings.Contains(call.Dir, dryrun.Unknown)
	for _, path := range paths {
		if path == "" || strings.Contains(path, dryrun.Unknown) {
			continue
		}
		if filepath.IsAbs(path) || dirIsKnown {
			t.paths[resolve(call.Dir, path, followLinks)] = true
		}
	}
	return t
}

// describeVital describes the first target that the machine or the user cannot do without, or returns "".
func (t targets) describeVital(home string) string {
	if t.includeAllOf("/") {
		return "everything on this machine"
	}
	if home != "" && t.includeAllOf(home) {
		return "your whole home directory, " + home
	}
	for dir := filepath.Dir(home); len(dir) > 1; dir = filepath.Dir(dir) {
		if t.paths[dir] {
			return dir + ", which holds your home directory"
		}
	}
	for _, dir := range systemDirs {
		if t.paths[dir] || t.paths[resolve("/", dir, true)] {
			return "the system's " + dir
		}
	}
	return ""
}

// includeAllOf reports whether the targets include a directory, or each of its entries that is not hidden, as ~/* does.
func (t targets) includeAllOf(dir string) bool {
	if t.paths[dir] {
		return true
	}
	entries, _ := os.ReadDir(dir) // if it cannot be read, a pattern matches nothing in it either
	visible := 0
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if !t.paths[resolve(dir, entry.Name(), t.followLinks)] {
			return false
		}
		visible++
	}
	// One or two entries that were typed by name are meant, even if the directory has no others.
	return visible > 2 || (visible > 0 && t.hasStar)
}

// blameEmptyVariables returns a clause that names the empty variables of a command, or "". They are the usual cause
// of a catastrophe, as in `rm -rf "$PREFIX/"`.
func blameEmptyVariables(call dryrun.Call) string {
	empty := emptyVariables(call)
	switch len(empty) {
	case 0:
		return ""
	case 1:
		return ", because " + empty[0] + " is empty"
	default:
		return ", because " + strings.Join(empty, " and ") + " are empty"
	}
}

// emptyVariables returns the variables in a command's source that are empty, once each and with their dollar signs.
// It leaves out those with an operator, such as ${DIR:-build}.
func emptyVariables(call dryrun.Call) []string {
	file := parse.Tree(call.Source)
	if file == nil {
		return nil
	}
	var empty []string
	for node := range syntax.Preorder(file) {
		expansion, ok := node.(*syntax.ParamExp)
		if !ok || expansion.Param == nil || expansion.Exp != nil {
			continue
		}
		name := expansion.Param.Value
		if syntax.ValidName(name) && call.Env.Get(name).String() == "" && !slices.Contains(empty, "$"+name) {
			empty = append(empty, "$"+name)
		}
	}
	return empty
}
