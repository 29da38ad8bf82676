package compwords

import (
	"cmp"
	"path/filepath"
	"slices"

	"copsh/internal/sys/cmdline"
)

// gitFiles are where git installs its completion on systems that do not put it with the others.
var gitFiles = []string{
	"/usr/share/git/completion/git-completion.bash",
	"/Library/Developer/CommandLineTools/usr/share/git-core/git-completion.bash",
}

// BashFiles returns the paths at which a program's completion for bash may be installed, in the order in which
// bash-completion looks: first those that are the user's own, and then those of packages.
func BashFiles(c cmdline.Command) (users, systems []string) {
	program := filepath.Base(c.Arg(0))
	filesIn := func(folders []string) (files []string) {
		names := []string{program, program + ".bash", "_" + program, program + "-completion.bash", program + ".sh"}
		for _, folder := range folders {
			for _, name := range names {
				files = append(files, folder+"/"+name)
			}
		}
		return files
	}
	own, others := bashFolders(c)
	systems = filesIn(others)
	if program == "git" {
		systems = append(systems, gitFiles...)
	}
	return filesIn(own), systems
}

// BashLibraries returns the paths at which the main file of bash-completion may be installed.
func BashLibraries(c cmdline.Command) (files []string) {
	for _, dir := range dataDirs(c, nil) {
		files = append(files, dir+"/bash-completion/bash_completion")
	}
	return files
}

func bashFolders(c cmdline.Command) (users, systems []string) {
	for _, dir := range filepath.SplitList(c.Getenv("BASH_COMPLETION_USER_DIR")) {
		users = append(users, dir+"/completions")
	}
	programs := c.Prefixes(c.Arg(0))
	for _, dir := range dataDirs(c, programs) {
		systems = append(systems, dir+"/bash-completion/completions")
	}
	if dir := c.Getenv("BASH_COMPLETION_COMPAT_DIR"); dir != "" {
		systems = append(systems, dir)
	}
	for _, prefix := range slices.Concat(programs, systemPrefixes(c), []string{""}) {
		systems = append(systems, prefix+"/etc/bash_completion.d")
	}
	// The first of the data directories is in the user's home.
	return append(users, systems[0]), systems[1:]
}

// dataDirs returns the directories such as /usr/share, with the user's first. prefixes are those of a program.
func dataDirs(c cmdline.Command, prefixes []string) []string {
	dirs := []string{cmp.Or(c.Getenv("XDG_DATA_HOME"), c.Getenv("HOME")+"/.local/share")}
	for _, prefix := range prefixes {
		dirs = append(dirs, prefix+"/share")
	}
	dirs = append(dirs, filepath.SplitList(c.Getenv("XDG_DATA_DIRS"))...)
	for _, prefix := range systemPrefixes(c) {
		dirs = append(dirs, prefix+"/share")
	}
	return dirs
}

// systemPrefixes are those of the system, of Homebrew and of MacPorts.
func systemPrefixes(c cmdline.Command) []string {
	return []string{"/usr/local", cmp.Or(c.Getenv("HOMEBREW_PREFIX"), "/opt/homebrew"), "/opt/local", "/usr"}
}
