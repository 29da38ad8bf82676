package sandbox

import (
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
)

// This file lets git commit, while nothing can be changed that would make it run a program later, outside the sandbox.

// guardGit protects the hooks and the settings of each repository in the project.
func (b *builder) guardGit(found survey) {
	b.plan.GitDirs = slices.Concat(found.gitDirs, b.openOuterGitDirs())
	for _, dir := range b.plan.GitDirs {
		b.guardGitDir(dir)
	}
	for _, top := range found.workTrees {
		if !workdir.Dir(top).IsDir(".git") || resolve(top+"/.git") != top+"/.git" {
			b.protect(top+"/.git", emptyFile)
		}
		// Git runs the hooks of a working tree from its top, so that is where a relative core.hooksPath starts.
		files := gitdir.SharedSettingsFiles(b.config.Here)
		own, common := gitdir.Find(workdir.Dir(top)).Dirs()
		for _, file := range append(files, common+"/config", own+"/config.worktree") {
			b.guardSettings(file, top, 0)
		}
	}
	b.configureGit(found.workTrees)
}

// openOuterGitDirs is for a project that is a linked worktree or a submodule, and so has its repository elsewhere. It
// opens as much of that as a commit needs, and returns the directory that has the project's own state.
func (b *builder) openOuterGitDirs() []string {
	own, common := gitdir.Find(workdir.Dir(b.Project())).Dirs()
	if own == "" || workdir.IsInside(resolve(own), b.Project()) || !b.belongsToProject(workdir.Dir(own)) {
		return nil
	}
	b.show(common)
	b.show(own)
	b.maskFile(resolve(common + "/config"))
	for _, path := range []string{own, common + "/objects", common + "/refs", common + "/logs", common + "/reftable"} {
		if exists(path) && !b.isChosenByProject(path) {
			b.view[resolve(path)] = mount{kind: writable}
		}
	}
	var inner survey
	inner.walk(resolve(own), isNeverSecret)
	return inner.gitDirs
}

// belongsToProject reports whether one of git's directories names the project as its working tree. The project's .git
// file is no proof, since an earlier task may have written it.
func (b *builder) belongsToProject(dir workdir.Dir) bool {
	if dotGit := namedIn(string(dir), "gitdir"); dotGit != "" {
		return dotGit == b.Project()+"/.git"
	}
	return slices.ContainsFunc(gitdir.SettingsIn(dir.Path("config")), func(s gitdir.Setting) bool {
		return s.Name == "core.worktree" && resolve(dir.Path(s.Value)) == b.Project()
	})
}

func (b *builder) guardGitDir(dir string) {
	isOfLinkedTree := filepath.Base(filepath.Dir(dir)) == "worktrees" && filepath.Base(dir) != ".git"
	// A linked worktree that is hidden would seem to be gone, and git would prune what it keeps for that here.
	if isOfLinkedTree && !workdir.IsInside(namedIn(dir, "gitdir"), b.Project()) {
		b.protect(dir, emptyDir)
	}
	// The file commondir would have git take its hooks and its settings from another directory.
	b.protect(dir+"/commondir", thisDir)
	b.protect(dir+"/config.worktree", emptyFile)
	if isOfLinkedTree && exists(dir+"/gitdir") {
		b.protect(dir+"/gitdir", emptyFile)
		return
	}
	b.protect(dir+"/hooks", emptyDir)
	b.guardLinkedHooks(dir + "/hooks")
	b.guardSettings(dir+"/config", "", 0)
}

// namedIn returns the resolved path that a file such as commondir holds, or "" if there is no such file.
func namedIn(dir, file string) string {
	path := strings.TrimSpace(workdir.Dir(dir).Read(file))
	if path == "" {
		return ""
	}
	return resolve(workdir.Dir(dir).Path(path))
}

// guardSettings protects a file of settings, those that it may include, and the hooks that they name for a working
// tree. top is "" if there is none. Every includeIf counts, since a command could make its condition true.
func (b *builder) guardSettings(file, top string, depth int) {
	const maxDepth = 10 // as in git
	if depth > maxDepth || !filepath.IsAbs(file) {
		return
	}
	b.protect(file, emptyFile)
	b.maskFile(resolve(file))
	for _, setting := range gitdir.SettingsIn(file) {
		isInclude := strings.HasPrefix(setting.Name, "include") && strings.HasSuffix(setting.Name, ".path")
		switch {
		case setting.Value == "":
		case isInclude:
			b.guardSettings(b.pathFrom(filepath.Dir(file), setting.Value), top, depth+1)
		case setting.Name == "core.hookspath" && top != "":
			hooks := b.pathFrom(top, setting.Value)
			// The hooks in husky's directory only run those in the directory above.
			b.protect(strings.TrimSuffix(hooks, "/_"), emptyDir)
			b.protect(hooks, emptyDir)
			b.guardLinkedHooks(hooks)
		}
	}
}

// guardLinkedHooks protects the scripts that the links in a directory of hooks lead to.
func (b *builder) guardLinkedHooks(dir string) {
	for _, name := range workdir.Dir(dir).List(".") {
		b.protect(dir+"/"+name, emptyFile)
	}
}

// pathFrom returns the path that a setting of git names, which may start in the home or in another directory.
func (b *builder) pathFrom(dir, value string) string {
	if below, inHome := strings.CutPrefix(value, "~/"); inHome {
		return b.config.Here.Getenv("HOME") + "/" + below
	}
	if filepath.IsAbs(value) {
		return value
	}
	return dir + "/" + value
}
