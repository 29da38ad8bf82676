package completion

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"copsh/interp"
	"copsh/interp/compspec"
)

// gitFiles are where systems install git's completion, which needs nothing else to be loaded.
var gitFiles = []string{
	"/usr/share/bash-completion/completions/git",
	"/usr/share/git/completion/git-completion.bash",
	"/opt/homebrew/etc/bash_completion.d/git-completion.bash",
	"/usr/local/etc/bash_completion.d/git-completion.bash",
	"/Library/Developer/CommandLineTools/usr/share/git-core/git-completion.bash",
}

// maxLoads bounds how often one Tab lets a function load another and ask for a new try.
const maxLoads = 32

// completeProgrammed completes an argument from the command's specification. It reports false if there is none,
// or if that leaves the word to copsh's own completion.
func completeProgrammed(sh *interp.Shell, p place, command string) (Result, bool) {
	for range maxLoads {
		name, found := findSpec(sh, command)
		if !found {
			break
		}
		before := sh.Table(interp.Completions)[name]
		generated := runSpec(sh, p, name)
		nameNow, _ := findSpec(sh, command)
		specChanged := nameNow != name || sh.Table(interp.Completions)[name] != before
		if !generated.retry || !specChanged {
			return generated.result, generated.final
		}
	}
	return Result{}, false
}

func hasSpec(sh *interp.Shell, name string) bool {
	_, found := sh.Table(interp.Completions)[name]
	return found
}

// findSpec returns the name of the specification for a command: its own, that of its last path element, or the one
// from `complete -D`. If git has none of those, its completion is loaded now.
func findSpec(sh *interp.Shell, command string) (name string, found bool) {
	for _, name := range []string{command, path.Base(command), compspec.Default} {
		if hasSpec(sh, name) {
			return name, true
		}
	}
	if command == "git" {
		loadGitCompletion(sh)
	}
	return command, hasSpec(sh, command)
}

func loadGitCompletion(sh *interp.Shell) {
	for _, file := range gitFiles {
		if sh.UnaryTest('r', file) {
			sourceUntraced(sh, file)
			return
		}
	}
}

// sourceUntraced runs a file that the user has not asked for, so set -x and set -v do not show it. Nor does the DEBUG
// trap see its commands, which hooks such as bash-preexec would take for typed ones.
func sourceUntraced(sh *interp.Shell, file string) {
	for _, option := range []string{"functrace", "xtrace", "verbose"} {
		if sh.Option(option) {
			sh.SetOption(option, false, false)
			defer sh.SetOption(option, false, true)
		}
	}
	sh.RunStartupFile(file)
}

// specOutput is what running a specification has given.
type specOutput struct {
	result Result
	// final is false if copsh's own completion should be tried: there is no such specification, or it has found
	// nothing and has the option default or bashdefault.
	final bool
	// retry is set if its function has returned 124, as bash-completion's does once it has loaded the real one.
	retry bool
}

// runSpec runs the specification of a name for the word at the cursor.
func runSpec(sh *interp.Shell, p place, name string) specOutput {
	spec, known := compspec.Load(sh, interp.Completions, name)
	if !known || !sh.Option("progcomp") {
		return specOutput{}
	}
	request, start := p.request(sh.Get("COMP_WORDBREAKS"))
	reply := spec.Generate(sh, request)
	found := slices.DeleteFunc(reply.Found, func(s string) bool { return s == "" })
	if len(found) == 0 {
		fallsBack := spec.Option("default") || spec.Option("bashdefault")
		return specOutput{final: !fallsBack, retry: reply.Again}
	}
	if !spec.Option("nosort") {
		slices.Sort(found)
	}
	found = slices.Compact(found)

	var result Result
	if spec.Option("filenames") && !spec.Option("noquote") {
		result = pathCandidates(sh, p, start, found)
	} else {
		result.Start = p.cursor - len(request.Word)
		for _, word := range found {
			result.Candidates = append(result.Candidates, verbatimCandidate(word, p.quote, len(found) > 1))
		}
	}
	if spec.Option("nospace") {
		for i, candidate := range result.Candidates {
			result.Candidates[i].Ending = strings.TrimSuffix(candidate.Ending, " ")
		}
	}
	return specOutput{result: result, final: true, retry: reply.Again}
}

// describedPattern matches a completion such as "apply   (Apply a configuration)". Tools built on Cobra describe their
// completions to bash in that way, but only when there are several.
var describedPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\S+) {2,}\((.*)\)$`) })

// verbatimCandidate makes a candidate of a word that the specification has quoted itself, if at all.
// quote is the one that is open at the cursor, or 0.
func verbatimCandidate(word string, quote byte, oneOfSeveral bool) Candidate {
	candidate := Candidate{Text: word, Display: strings.TrimRight(word, " "), Ending: " "}
	parts := describedPattern().FindStringSubmatch(word)
	if parts != nil && oneOfSeveral {
		candidate.Text = parts[1]
		candidate.Display = parts[1]
		candidate.Description = parts[2]
	}
	if quote != 0 && word[len(word)-1] != quote {
		candidate.Ending = string(quote) + " "
	}
	return candidate
}
