package completion

import (
	"os"
	"path"
	"slices"

	"copsh/completion/confine"
	"copsh/internal/sys/compwords"
	"copsh/internal/sys/probe"
	"copsh/interp"
)

// installedFile returns the completion file that is installed for the command, or "". isUsers is set if the user has
// put it there, and not a package.
func (a argument) installedFile() (file string, isUsers bool) {
	if a.Annex == nil || !a.isInstalledProgram() || a.command.HasNamesake() {
		return "", false
	}
	users, systems := compwords.BashFiles(a.command)
	if file := a.firstUsable(users); file != "" {
		return file, true
	}
	return a.firstUsable(systems), false
}

// firstUsable returns the first of some files that exists, and has not come with the folder.
func (a argument) firstUsable(files []string) string {
	i := slices.IndexFunc(files, func(file string) bool {
		return path.IsAbs(file) && a.command.Dir.IsFile(file) && !a.folder.Holds(file)
	})
	if i < 0 {
		return ""
	}
	return files[i]
}

// completeInstalled completes the argument with an installed file. That is loaded into the annex, so the user's shell
// stays as it is, and it runs none of the folder's code there.
func (a argument) completeInstalled(file string) Result {
	a.load(file)
	var output specOutput
	a.Annex.Run(a.Shell, a.folder.Rules(a.deadline), func(sub *interp.Shell) {
		for range maxLoads {
			output = runSpec(sub, a.place, path.Base(a.words[0]))
			if !output.reply.Again {
				return
			}
		}
	})
	result := output.result(a.Shell, a.place)
	// bash-completion lists hidden files unasked, which copsh does not. git lists only those that matter to it.
	_, name := path.Split(output.request.Plain)
	showsHidden := name != "" || a.command.Is("git") || setting(a.Shell, "match-hidden-files") == "on"
	if output.spec.Option("filenames") && !showsHidden {
		isHidden := func(c Candidate) bool { return isHiddenName(c.Display) }
		result.Candidates = slices.DeleteFunc(result.Candidates, isHidden)
	}
	return result
}

// completeInstalledLoosely asks an installed file for all its words, and returns those that match best.
func (a argument) completeInstalledLoosely(file string) Result {
	shortened := a.place.withOnlyStem()
	if shortened.cursor == a.place.cursor {
		return Result{}
	}
	stem := a.newArgument(shortened)
	stem.deadline = a.deadline
	all := stem.completeInstalled(file)
	if all.Start > shortened.cursor {
		return Result{}
	}
	return stem.described(all).narrowedTo(a.Shell, a.place)
}

// load loads a completion file, after the library of bash-completion, which most such files need.
func (a argument) load(file string) {
	// What is loaded is kept, so it must not depend on the arguments that have been typed.
	program := a.command
	program.Args = program.Args[:1]
	rules := confine.Around(program).Rules(a.deadline)
	// The library would go on to load the completions of all other programs from these.
	rules.Variables["BASH_COMPLETION_COMPAT_DIR"] = os.DevNull
	rules.Variables["BASH_COMPLETION_USER_FILE"] = os.DevNull

	library := a.firstUsable(compwords.BashLibraries(a.command))
	for _, file := range []string{library, file} {
		if file != "" {
			a.Annex.Load(a.Shell, rules, file, probe.Stamp(file))
		}
	}
}
