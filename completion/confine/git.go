package confine

import (
	"context"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/probe"
	"copsh/internal/sys/workdir"
	"copsh/interp"
)

// gitQueries are the starts of the commands with which completions ask git about a repository. All are built in, so
// no alias can stand for one.
var gitQueries = []string{
	"archive --list", "config", "diff-index", "for-each-ref", "ls-files", "ls-tree", "merge -s help", "remote",
	"rev-parse", "show-ref", "stash list", "symbolic-ref", "worktree list",
}

// disarmGit reports whether a call of git may run in the repository. If so, it turns off each setting by which the
// repository could have that call start a program.
func disarmGit(launch *interp.Launch) bool {
	call := cmdline.Command{Args: launch.Args}
	verb := call.Verb()
	at := call.VerbIndex()
	if at < 0 {
		// As in git --list-cmds=alias.
		at = len(call.Args)
	}
	globals, query := call.Args[:at], call.Args[at:]
	settings := []string{"core.fsmonitor=", "core.hooksPath=/dev/null", "log.showSignature=false"}
	switch {
	case len(query) == 2 && strings.HasPrefix(query[1], "--git-completion-helper"):
		// If the subcommand is not installed, git would take an alias of its name.
		settings = append(settings, "alias."+verb+"=")
	case verb != "" && !isGitQuery(query):
		return false
	case verb == "ls-files" || verb == "diff-index":
		settings = append(settings, filtersOff(launch, globals)...)
	}
	if verb == "diff-index" {
		// It would run git status in each submodule, with the filters of that one.
		query = slices.Concat(query[:1], []string{"--ignore-submodules=dirty"}, query[1:])
	}

	args := slices.Clone(globals)
	for _, setting := range settings {
		// git takes the first = for the end of the name, so a name that has one cannot be set in this way.
		if strings.Count(setting, "=") > 1 {
			return false
		}
		args = append(args, "-c", setting)
	}
	launch.Args = slices.Concat(args, query)
	// With no protocol allowed, a partial clone cannot fetch through the repository's choice of ssh.
	launch.Env = slices.Concat([]string{"GIT_ALLOW_PROTOCOL=none"}, slices.DeleteFunc(slices.Clone(launch.Env),
		func(entry string) bool { return strings.HasPrefix(entry, "GIT_ALLOW_PROTOCOL=") }))
	return true
}

func isGitQuery(args []string) bool {
	line := strings.Join(args, " ") + " "
	return slices.ContainsFunc(gitQueries, func(start string) bool { return strings.HasPrefix(line, start+" ") })
}

// filtersOff returns the settings that turn off every filter. git runs those to learn whether a file has changed.
func filtersOff(launch *interp.Launch, globals []string) (settings []string) {
	dir := workdir.Dir(launch.Dir)
	args := slices.Concat(globals[1:], []string{"config", "--null", "--name-only", "--get-regexp", `^filter\.`})
	names := probe.RunTool(context.Background(), cmdline.Command{Dir: dir, Env: launch.Env}, dir, launch.Path, args...)
	for name := range strings.SplitSeq(names, "\x00") {
		if name != "" {
			// An empty value is no command, and is false for filter.NAME.required.
			settings = append(settings, name+"=")
		}
	}
	return settings
}
