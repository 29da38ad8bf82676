package gitdir

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// submodules returns the settings in .gitmodules.
func (r Repository) submodules() *config {
	modules := &config{values: map[string]string{}}
	modules.read(r.Top + "/.gitmodules")
	return modules
}

// submoduleAt returns the section, such as "submodule.lib", that describes the submodule at a path, or "".
func (s *config) submoduleAt(path string) string {
	for name, value := range s.values {
		if section, isPath := strings.CutSuffix(name, ".path"); isPath && filepath.Clean(value) == path {
			return section
		}
	}
	return ""
}

// ignoredInSubmodule returns which of a submodule's changes git status leaves out: "all", "dirty" for those of its
// files, "untracked", or else none.
func (w *treeWalk) ignoredInSubmodule(path string) string {
	if w.modules == nil {
		w.modules = w.submodules()
	}
	name := w.modules.submoduleAt(path) + ".ignore"
	ignored := cmp.Or(w.settings.values[name], w.modules.values[name], w.settings.values["diff.ignoresubmodules"])
	if ignored == "" && !w.settings.isOn("status.showuntrackedfiles", true) {
		return "untracked"
	}
	return ignored
}

func (w *treeWalk) compareSubmodule(entry indexEntry) ChangeKind {
	command := w.command.In(filepath.Join(w.Top, entry.path))
	submodule := Find(command.Dir)
	isCheckedOut := submodule.Top == string(command.Dir) && submodule.Top != w.Top
	ignored := w.ignoredInSubmodule(entry.path)
	if !isCheckedOut || ignored == "all" || !w.spend(costOfSubmodule) {
		return unchanged
	}
	inner := submodule.inspect(command, w.deadline, w.budget)
	defer inner.objects.close()
	inner.setEffort(w.effort)
	if inner.head != "" && inner.head != toHex(entry.hash()) {
		return NewCommits
	}
	if inner.head == "" || ignored == "dirty" {
		return unchanged
	}
	files := inner.files()
	if ignored == "untracked" {
		files.Untracked = Changes{}
	}
	kind := unchanged
	for _, changes := range []Changes{files.Conflicts, files.Staged, files.Unstaged, files.Untracked} {
		if slices.ContainsFunc(changes.List, func(change Change) bool { return change.Kind.isCertain() }) {
			return ChangedInside
		}
		if len(changes.List) > 0 {
			kind = Touched
		}
		w.unstaged.Partial = w.unstaged.Partial || changes.Partial
	}
	return kind
}
