package completion

import (
	"slices"
	"strings"
	"time"

	"copsh/completion/confine"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/probe"
	"copsh/internal/sys/workdir"
	"copsh/interp"
)

// sourceTimeout is how long Tab waits for carapace, and then for an installed file, before it asks the next source.
const sourceTimeout = 3 * time.Second

// argument is an argument that is being completed.
type argument struct {
	Completer
	place place
	// words are those of its command, and it is the last.
	words []string
	// command has the same words, and a PATH without the project's directories.
	command cmdline.Command
	folder  confine.Folder
	// deadline is when the installed file has had its time, however often it is asked.
	deadline time.Time
}

func (c Completer) newArgument(p place) argument {
	sh := c.Shell
	a := argument{Completer: c, place: p, words: p.words()}
	a.command = cmdline.Command{Args: slices.Clone(a.words), Dir: workdir.Dir(sh.Dir(false))}
	a.command.Args[0] = sh.ExpandTilde(a.words[0])
	a.command.Env = slices.Clone(sh.Environ())
	// The shell goes by these even if they are not exported.
	for _, name := range []string{"PATH", "HOME", "BASH_COMPLETION_USER_DIR", "BASH_COMPLETION_COMPAT_DIR"} {
		a.command.Env = withVariable(a.command.Env, name, sh.Get(name))
	}
	a.command.Env = withVariable(a.command.Env, "PATH", probe.PathWithoutProject(a.command))
	a.folder = confine.Around(a.command)
	return a
}

func withVariable(env []string, name, value string) []string {
	env = slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	if value == "" {
		return env
	}
	return append(env, name+"="+value)
}

func (a argument) typed() string { return a.words[len(a.words)-1] }

// completeArgument completes an argument from what is known of its command. It reports false if nothing is, and the
// word is then completed as a file, or as the command that a wrapper such as sudo runs.
func (c Completer) completeArgument(p place) (Result, bool) {
	if !c.Shell.Option("progcomp") {
		return Result{}, false
	}
	name := p.words()[0]
	result, verdict := completeProgrammed(c.Shell, p, name)
	a := c.newArgument(p)
	switch {
	case verdict == unregistered:
		return a.completeUnregistered()
	case len(result.Candidates) > 0:
		return a.described(result), true
	}
	if hasStockSpec(c.Shell, name) {
		if result, ok := a.completeOverlooked(verdict); ok {
			return result, true
		}
	}
	if verdict == leftToFiles {
		result = unlessFilesMatchBetter(c.Shell, p, func() Result { return c.retryLoosely(p) })
		return result, len(result.Candidates) > 0
	}
	return result, true
}

// completeOverlooked completes an argument for which bash-completion has found nothing, such as the value of an option.
// Where that has ruled out any operand, none is offered.
func (a argument) completeOverlooked(verdict verdict) (Result, bool) {
	isLongOption := strings.HasPrefix(a.typed(), "--")
	if isLongOption || verdict == leftToFiles {
		if known := a.knownChoices(); !known.IsLastResort && a.closenessOf(known) == byPrefix {
			return offer(a.Shell, a.place, known), true
		}
	}
	if isLongOption {
		if documented := a.manualChoices(); a.closenessOf(documented) == byPrefix {
			return offer(a.Shell, a.place, documented), true
		}
	}
	return Result{}, false
}

// completeUnregistered asks one source after the other for a command that has no specification. The first that has a
// word which starts as typed wins. If none has, the best of the looser matches does.
func (a argument) completeUnregistered() (Result, bool) {
	if _, isInside := a.place.innerCommand(); isInside {
		return Result{}, false
	}
	if cmdline.IsWrapper(a.words[0]) {
		return a.offerIfMatching(a.manualChoices())
	}
	if names := a.completeBuiltinsOperand(); len(names.Candidates) > 0 {
		return names, true
	}
	file, isUsers := a.installedFile()
	if isUsers {
		a.deadline = time.Now().Add(sourceTimeout)
		if result := a.completeInstalled(file); len(result.Candidates) > 0 {
			return a.described(result), true
		}
	}
	// The plugins are quick, and know most about their words. So a part of a word is enough for them.
	known := a.knownChoices()
	if !known.IsLastResort && a.closenessOf(known) <= byPart {
		return offer(a.Shell, a.place, known), true
	}
	if result := a.completeWithCarapace(); len(result.Candidates) > 0 {
		return result, true
	}
	if file != "" && !isUsers {
		a.deadline = time.Now().Add(sourceTimeout)
		if result := a.completeInstalled(file); len(result.Candidates) > 0 {
			return a.described(a.withManualsOptions(result)), true
		}
	}
	best := a.manualChoices()
	if a.closenessOf(known) < a.closenessOf(best) {
		best = known
	}
	if file != "" && a.closenessOf(best) != byPrefix {
		result := unlessFilesMatchBetter(a.Shell, a.place, func() Result { return a.completeInstalledLoosely(file) })
		if len(result.Candidates) > 0 && result.closeness <= a.closenessOf(best) {
			return result, true
		}
	}
	return a.offerIfMatching(best)
}

// unlessFilesMatchBetter returns some loose matches, or nothing if the name of a file is closer to the word.
func unlessFilesMatchBetter(sh *interp.Shell, p place, matchLoosely func() Result) Result {
	files := completeOperand(sh, p)
	if len(files.Candidates) > 0 && files.closeness == byPrefix {
		return Result{}
	}
	if result := matchLoosely(); !files.isCloserThan(result) {
		return result
	}
	return Result{}
}

// offerIfMatching offers some choices, if any of them matches.
func (a argument) offerIfMatching(choices cmdline.Choices) (Result, bool) {
	if a.closenessOf(choices) == noMatch {
		return Result{}, false
	}
	return offer(a.Shell, a.place, choices), true
}

// closenessOf returns how well the best of some choices matches.
func (a argument) closenessOf(choices cmdline.Choices) closeness {
	best := noMatch
	whole := matchChoices(a.Shell, a.place, a.place.wordStart, choices.List)
	for _, result := range []Result{whole, matchValue(a.Shell, a.place, choices.List)} {
		if len(result.Candidates) > 0 {
			best = min(best, result.closeness)
		}
	}
	return best
}

// knownChoices returns what the plugins offer, or for copsh itself what its subcommand takes.
func (a argument) knownChoices() cmdline.Choices {
	if a.words[0] == "copsh" && a.OwnChoices != nil {
		return cmdline.Choices{List: a.OwnChoices(a.words[1:])}
	}
	if a.Known == nil {
		return cmdline.Choices{}
	}
	return a.Known(slices.Concat(a.place.assignments, a.words))
}

// isInstalledProgram reports whether what the machine has under the command's name is about this command. It is not
// about a builtin such as echo, nor about ./configure. The builtin kill takes what the program does.
func (a argument) isInstalledProgram() bool {
	name := a.command.Arg(0)
	if strings.Contains(name, "/") {
		return !a.folder.Holds(a.command.Dir.Path(name))
	}
	return name == "kill" || name != "" && !isBuiltin(a.Shell, name)
}

func isBuiltin(sh *interp.Shell, name string) bool { return slices.Contains(sh.BuiltinNames(), name) }

// described gives the bare words of a specification the descriptions that the plugins and the manual have for them.
func (a argument) described(result Result) Result {
	if len(result.Candidates) < 2 {
		return result
	}
	if kind := a.kindOfOperands(); kind != otherName {
		section := a.manualSection()
		for i, candidate := range result.Candidates {
			if !strings.Contains(candidate.Text, "/") {
				result.Candidates[i].kind = kind
				result.Candidates[i].section = section
			}
		}
		return result
	}
	descriptions := map[string]string{}
	known := a.knownChoices()
	if known.IsLastResort {
		known.List = nil
	}
	for _, choice := range slices.Concat(a.manualChoices().List, known.List) {
		if choice.Description != "" {
			descriptions[strings.TrimSuffix(choice.Word, "=")] = choice.Description
		}
	}
	if a.command.Is("kill", "pkill", "killall", "trap") {
		for _, candidate := range result.Candidates {
			if meaning := describeSignal(candidate.Display); meaning != "" {
				descriptions[candidate.Display] = meaning
			}
		}
	}
	for i, candidate := range result.Candidates {
		if candidate.Description == "" {
			result.Candidates[i].Description = descriptions[strings.TrimSuffix(candidate.Display, "=")]
		}
	}
	return result
}
