package sandbox

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
)

// The files that take the place of the user's settings for git.
const (
	gitConfigPath     = ownDir + "/gitconfig"
	gitIgnorePath     = ownDir + "/gitignore"
	gitAttributesPath = ownDir + "/gitattributes"
)

// keptSettings are those of the user's that decide what goes into a commit.
const keptSettings = "user.name user.email core.autocrlf core.eol init.defaultbranch safe.directory filter.lfs.*"

// configureGit gives git the user's settings without any credentials. It also keeps git from committing what only
// stands in for a file: it is ignored if it is new, and counts as unchanged if it is tracked.
func (b *builder) configureGit(workTrees []string) {
	users := gitdir.Find(workdir.Dir(b.Project())).Settings(b.config.Here)
	readUsers := func(setting, name string) string {
		path := b.pathFrom(b.Project(), cmp.Or(users[setting], b.configHome()+"/git/"+name))
		if b.isChosenByProject(path) {
			return ""
		}
		return b.config.Mask(b.config.Here.Dir.Read(path)) + "\n"
	}
	ignored := readUsers("core.excludesfile", "ignore")
	attributes := readUsers("core.attributesfile", "attributes")
	for _, path := range slices.Sorted(maps.Keys(b.plan.guarded)) {
		isStandIn := b.view[path].kind == replaced || slices.Contains(b.plan.Placeholders, path)
		if pattern := patternFor(path, workTrees); isStandIn && pattern != "" {
			ignored += pattern + "\n"
			attributes += pattern + " filter=copsh-hidden\n"
		}
	}

	settings := []gitdir.Setting{
		{Name: "core.excludesfile", Value: gitIgnorePath},
		{Name: "core.attributesfile", Value: gitAttributesPath},
		{Name: "filter.copsh-hidden.clean", Value: "git cat-file blob :%f"},
	}
	for _, name := range slices.Sorted(maps.Keys(users)) {
		if isListed(keptSettings, name) {
			settings = append(settings, gitdir.Setting{Name: name, Value: users[name]})
		}
	}
	b.view[gitConfigPath] = mount{kind: replaced, text: formatSettings(settings)}
	b.view[gitIgnorePath] = mount{kind: replaced, text: ignored}
	b.view[gitAttributesPath] = mount{kind: replaced, text: attributes}
}

// patternFor returns git's pattern for a file in the innermost of some working trees, or "" if it is in none.
func patternFor(path string, workTrees []string) string {
	// A working tree comes after those that it is in.
	for _, top := range slices.Backward(workTrees) {
		if !workdir.IsInside(path, top) {
			continue
		}
		// A wildcard saves quoting, which differs between the two kinds of file.
		pattern := []byte(strings.TrimPrefix(path, top))
		for i, char := range pattern {
			if char <= ' ' || strings.IndexByte(`*[\`, char) >= 0 {
				pattern[i] = '?'
			}
		}
		return string(pattern)
	}
	return ""
}

func formatSettings(settings []gitdir.Setting) string {
	var text strings.Builder
	for _, setting := range settings {
		text.WriteString(setting.String())
	}
	return text.String()
}
