// Package effect tells from a command's arguments which files it may lose, and what it does that cannot be undone.
//
// Start at [Of]. It errs towards more files, since a checkpoint keeps only those that really change.
package effect

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/checkpoint"
	"copsh/internal/sys/cmdline"
)

// maxDepth limits how far wrappers and git's aliases are followed.
const maxDepth = 10

// reader collects the effects of one command.
type reader struct {
	found   *checkpoint.Command
	dir     string
	environ func() []string
	depth   int
}

// Of returns the effects of a command that is about to run in a directory. environ is only called for git.
func Of(args []string, dir string, environ func() []string) checkpoint.Command {
	var found checkpoint.Command
	reader{found: &found, dir: dir, environ: environ}.read(args)
	return found
}

// OfRedirection returns the effect of opening a file for writing.
func OfRedirection(path, dir string, truncates bool) checkpoint.Command {
	var found checkpoint.Command
	reader{found: &found, dir: dir}.add(checkpoint.Target{FollowsLinks: true, OnlyCreates: !truncates}, path)
	return found
}

func (r reader) read(args []string) {
	r.depth++
	if len(args) == 0 || r.depth > maxDepth {
		return
	}
	switch filepath.Base(args[0]) {
	case "rm", "unlink", "rmdir":
		r.remove(args)
	case "mv":
		r.move(args)
	case "cp":
		r.copy(args)
	case "ln":
		r.link(args)
	case "sed", "gsed":
		r.sed(args)
	case "perl":
		r.perl(args)
	case "tee", "truncate", "dd":
		r.overwrite(args)
	case "mkdir", "touch":
		r.add(checkpoint.Target{OnlyCreates: true}, parse(args, syntax{values: "mdrt"}).operands...)
	case "shred", "gshred":
		r.shred(args)
	case "find":
		r.find(args)
	case "git":
		r.git(args)
	default:
		r.unwrap(args)
	}
}

func (r reader) unwrap(args []string) {
	inner, isWrapper := cmdline.Command{Args: args}.Unwrap()
	if !isWrapper {
		r.note(remoteEffect(cmdline.Command{Args: args}))
		return
	}
	r = r.in(inner.Dir)
	args = args[inner.Start:]
	switch {
	case inner.IsText:
		r.read(cmdline.Words(strings.Join(args, " ")))
	case inner.AppendsInput:
		r.read(args)
		if losesFiles(r.withUnseenFiles(args)) {
			r.add(checkpoint.Target{WholeTree: true, Recursive: true}, ".")
		}
	default:
		r.read(args)
	}
}

// withUnseenFiles returns the targets that a command would have with two more files, as xargs and find add them.
func (r reader) withUnseenFiles(args []string) []checkpoint.Target {
	own := r.found
	r.found = &checkpoint.Command{}
	r.read(append(slices.Clip(args), "{}", "{}"))
	own.Irreversible = append(own.Irreversible, r.found.Irreversible...)
	if len(r.found.Shreds) > 0 {
		own.ShredsUnseen = true
		return []checkpoint.Target{{Removes: true}}
	}
	return r.found.Targets
}

func losesFiles(targets []checkpoint.Target) bool {
	return slices.ContainsFunc(targets, func(target checkpoint.Target) bool { return !target.OnlyCreates })
}

// path makes a path absolute. It is not cleaned, since link/.. is not the directory that the link is in.
func (r reader) path(operand string) string {
	if filepath.IsAbs(operand) {
		return operand
	}
	return r.dir + "/" + operand
}

// canFind reports whether an operand leads anywhere. The directory has no path if it has been removed.
func (r reader) canFind(operand string) bool {
	return filepath.IsAbs(operand) || operand != "" && filepath.IsAbs(r.dir)
}

func (r reader) in(dir string) reader {
	if r.canFind(dir) {
		r.dir = r.path(dir)
	}
	return r
}

// add adds a target of one kind for each of some operands.
func (r reader) add(kind checkpoint.Target, operands ...string) {
	for _, operand := range operands {
		if r.canFind(operand) {
			kind.Path = r.path(operand)
			r.found.Targets = append(r.found.Targets, kind)
		}
	}
}

func (r reader) note(irreversible string) {
	if irreversible != "" {
		r.found.Irreversible = append(r.found.Irreversible, irreversible)
	}
}
