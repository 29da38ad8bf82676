package effect

import (
	"os"
	"slices"
	"strings"

	"copsh/internal/copilot/checkpoint"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
)

var trackedFiles = checkpoint.Target{Recursive: true, Files: checkpoint.TrackedFiles}

func (r reader) git(args []string) {
	verbAt := cmdline.Command{Args: args}.VerbIndex()
	if verbAt < 0 {
		return
	}
	for i := 1; i < verbAt; i++ {
		if args[i] == "-C" || args[i] == "--work-tree" {
			r = r.in(args[i+1])
		} else if dir, ok := strings.CutPrefix(args[i], "--work-tree="); ok {
			r = r.in(dir)
		}
	}
	args = args[verbAt:]
	verb := args[0]
	o := parse(args, syntax{values: "bBcCse", longValues: []string{"--orphan", "--source", "--exclude", "--create"}})
	if o.has("-h", "--help", "--dry-run") {
		return
	}
	switch verb {
	case "status", "log", "diff", "show", "grep", "blame", "fetch", "rev-parse", "ls-files", "config":
	case "checkout":
		r.checkout(o)
	case "clean":
		r.clean(o)
	case "restore", "rm", "mv", "add":
		r.changeIndex(args, o)
	case "reset", "switch", "merge", "rebase", "cherry-pick", "revert", "am", "pull", "commit":
		isForced := verb == "switch" && o.has("-f", "--force", "--discard-changes")
		if o.has("--hard", "--abort") || verb == "reset" && o.has("--merge") || isForced {
			r.addTree(trackedFiles)
		}
		r.note("git " + verb + " (HEAD and the index)")
	case "push":
		r.note("git push")
	case "stash":
		if len(o.operands) > 0 && (o.operands[0] == "drop" || o.operands[0] == "clear") {
			r.note("git stash " + o.operands[0])
		} else if !slices.Contains(o.operands, "list") && !slices.Contains(o.operands, "show") {
			r.note("git stash (the list of stashes)")
		}
	case "branch", "tag":
		if o.has("-d", "-D", "--delete", "-f", "--force", "-m", "-M") {
			r.note("git " + verb + " (the refs)")
		}
	default:
		// An alias that starts with ! is a script.
		alias := gitdir.Alias(cmdline.Command{Dir: workdir.Dir(r.dir), Env: r.environ()}, verb)
		if alias != "" && !strings.HasPrefix(alias, "!") {
			r.read(slices.Concat([]string{"git"}, strings.Fields(alias), args[1:]))
		}
	}
}

func (r reader) addTree(kind checkpoint.Target) {
	kind.WholeTree = true
	r.add(kind, ".")
}

// addPathspecs adds the files that git's pathspecs may match. For a pattern, that is the whole tree.
func (r reader) addPathspecs(kind checkpoint.Target, pathspecs []string) {
	if slices.ContainsFunc(pathspecs, isPattern) {
		r.addTree(kind)
		return
	}
	r.add(kind, pathspecs...)
}

func isPattern(pathspec string) bool {
	return strings.HasPrefix(pathspec, ":") || strings.ContainsAny(pathspec, `*?[\`)
}

// checkout reads git checkout, which loses work if it is given paths, or is forced.
func (r reader) checkout(o options) {
	paths := o.operands[max(o.dashes, 0):]
	// Without --, the first operand is taken for a commit unless there is such a file.
	if o.dashes < 0 && len(paths) > 0 && !isPattern(paths[0]) {
		if _, err := os.Lstat(r.path(paths[0])); err != nil {
			paths = paths[1:]
		}
	}
	if len(paths) > 0 {
		r.addPathspecs(trackedFiles, paths)
	} else if o.has("-f", "--force", "-p", "--patch", "--pathspec-from-file") {
		r.addTree(trackedFiles)
	}
	if len(paths) < len(o.operands) || o.has("-b", "-B", "--orphan") {
		r.note("git checkout (HEAD and the index)")
	}
}

func (r reader) clean(o options) {
	if o.has("-n") {
		return
	}
	paths := o.operands
	if len(paths) == 0 {
		paths = []string{"."}
	}
	r.addPathspecs(checkpoint.Target{Recursive: true, Files: checkpoint.UntrackedFiles, Removes: true}, paths)
}

// changeIndex reads git's restore, rm, mv and add.
func (r reader) changeIndex(args []string, o options) {
	verb := args[0]
	isStaged := verb != "restore" || o.has("-S", "--staged")
	if isStaged {
		r.note("git " + verb + " (the index)")
	}
	changesFiles := verb == "rm" && !o.has("--cached", "-n") || !isStaged || o.has("-W", "--worktree")
	switch {
	case verb == "mv" && o.has("-f", "--force"):
		r.move(args)
	case !changesFiles:
	case len(o.operands) == 0:
		r.addTree(trackedFiles)
	default:
		r.addPathspecs(trackedFiles, o.operands)
	}
}
