package checkpoint

import "path/filepath"

// root is a target whose path has been resolved.
type root struct {
	Target
	was   file
	place place
}

// sortTargets returns the targets that have to be saved. It adds those that only have to be known of to a batch.
func (r *Recorder) sortTargets(command Command, minor *batch, isLate func() bool) (roots []root) {
	for _, path := range command.Shreds {
		path = r.places.follow(r.places.resolve(path))
		was, _ := look(path)
		minor.entries = append(minor.entries, &entry{path: path, was: was, reason: Shredded, isNamed: true})
	}
	for i, target := range command.Targets {
		target.Path = r.places.resolve(target.Path)
		if i > freeFiles && isLate() {
			minor.gaps = append(minor.gaps, Unsaved{Path: parentOf(target.Path), Reason: TooSlow})
			break
		}
		roots = r.sortTarget(target, roots, minor)
		if !target.FollowsLinks {
			continue
		}
		if behind := r.places.follow(target.Path); behind != target.Path {
			target.Path = behind
			roots = r.sortTarget(target, roots, minor)
		}
		// A write shows under each name of a file, and only a search of the tree finds the others.
		if last := len(roots) - 1; last >= 0 && roots[last].was.isRegular() && hasOtherNames(roots[last].Path) {
			tree := Target{Path: parentOf(roots[last].Path), WholeTree: true, Recursive: true}
			roots = r.sortTarget(tree, roots, minor)
		}
	}
	for _, e := range minor.entries {
		e.inBackground = command.InBackground
	}
	return roots
}

func (r *Recorder) sortTarget(target Target, roots []root, minor *batch) []root {
	was, err := look(target.Path)
	if err != nil || was.exists() && target.OnlyCreates || !was.exists() && target.Removes {
		return roots
	}
	// Of a new file in new folders, the highest folder stands for all.
	for !was.exists() && !target.Removes {
		if above, err := look(parentOf(target.Path)); err != nil || above.exists() {
			break
		}
		target.Path = parentOf(target.Path)
	}
	in := r.places.around(target.Path, was)
	if target.WholeTree {
		in = r.places.of(target.Path)
		if in.tree == nil {
			return roots
		}
		target.Path = in.tree.Top
		was, _ = look(target.Path)
	}
	if in.tree == nil && target.Anywhere && was.isDir() {
		in = r.places.adopt(target.Path)
	}

	reason := r.places.exclusion(in, target.Path, was)
	if in.tree == nil && !target.Anywhere && reason != Special {
		reason = Outside
	}
	// An ignored .env is worth a word, where an ignored log is not.
	isSecret := reason == Ignored && was.isRegular() && holdsSecrets(target.Path, in.top())
	// So is a whole repository, where a lock file in it is not.
	isRepository := reason == GitsOwn && target.Removes && filepath.Base(target.Path) == ".git"
	switch {
	case reason == Special && !target.Removes, reason != isSaved && target.OnlyCreates:
	case reason == isSaved && !target.OnlyCreates || isSecret || isRepository:
		roots = append(roots, root{Target: target, was: was, place: in})
	default:
		e := &entry{path: target.Path, was: was, top: in.top(), reason: reason, isNamed: true}
		e.isRemoved = target.Removes
		minor.entries = append(minor.entries, e)
	}
	return roots
}
