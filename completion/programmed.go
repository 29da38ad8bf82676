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

// maxLoads bounds how often one Tab lets a function load another and ask for a new try.
const maxLoads = 32

// verdict is what the user's specifications make of a word.
type verdict int

const (
	unregistered verdict = iota // none of them is about this command
	answered                    // there are the candidates that one has given, even if that is none
	leftToFiles                 // one has found nothing, and has the option default or bashdefault
)

// placeholderFunctions are what bash-completion registers for a command that it has no completion for, before and
// since its version 2.12.
var placeholderFunctions = []string{"_minimal", "_comp_complete_minimal"}

// completeProgrammed completes an argument from the specification that the user's shell has for its command.
func completeProgrammed(sh *interp.Shell, p place, command string) (Result, verdict) {
	for range maxLoads {
		name, found := findSpec(sh, command)
		spec, _ := compspec.Load(sh, interp.Completions, name)
		if !found || slices.Contains(placeholderFunctions, spec.Value('F')) {
			break
		}
		before := sh.Table(interp.Completions)[name]
		output := runSpec(sh, p, name)
		output.isUsers = !isStock(sh, spec)
		nameNow, _ := findSpec(sh, command)
		specChanged := nameNow != name || sh.Table(interp.Completions)[name] != before
		if output.reply.Again && specChanged {
			continue
		}
		result := output.result(sh, p)
		switch {
		case len(result.Candidates) > 0:
			return result, answered
		case output.fallsBack() && name == compspec.Default:
			return Result{}, unregistered
		case output.fallsBack():
			return Result{}, leftToFiles
		}
		return Result{}, answered
	}
	return Result{}, unregistered
}

func hasSpec(sh *interp.Shell, name string) bool {
	_, found := sh.Table(interp.Completions)[name]
	return found
}

// findSpec returns the name of the specification for a command: its own, that of its last path element, or the one
// from `complete -D`.
func findSpec(sh *interp.Shell, command string) (name string, found bool) {
	for _, name := range []string{command, path.Base(command), compspec.Default} {
		if hasSpec(sh, name) {
			return name, true
		}
	}
	return command, false
}

// specOutput is what running a specification has given.
type specOutput struct {
	// spec has the options that its function has set with compopt.
	spec    compspec.Spec
	request compspec.Request
	// start is where the text that a file's name replaces begins.
	start int
	reply compspec.Reply
	// isUsers is set if the user has written the specification, whose words then go into the line as they are.
	isUsers bool
}

// fallsBack reports whether copsh's own completion is to be tried if the specification has found nothing.
func (o specOutput) fallsBack() bool { return o.spec.Option("default") || o.spec.Option("bashdefault") }

// runSpec runs the specification of a name for the word at the cursor. If there is none, it finds nothing.
func runSpec(sh *interp.Shell, p place, name string) (output specOutput) {
	output.spec, _ = compspec.Load(sh, interp.Completions, name)
	output.request, output.start = p.request(sh.Get("COMP_WORDBREAKS"))
	output.reply = output.spec.Generate(sh, output.request)
	return output
}

// result makes candidates of the words, as the options of the specification say.
func (o specOutput) result(sh *interp.Shell, p place) Result {
	spec := o.spec
	found := slices.DeleteFunc(o.reply.Found, func(s string) bool { return s == "" })
	if !spec.Option("nosort") {
		slices.Sort(found)
	}
	found = slices.Compact(found)

	var result Result
	if spec.Option("filenames") && !spec.Option("noquote") {
		result = pathCandidates(sh, p, o.start, found)
	} else {
		result.Start = p.cursor - len(o.request.Word)
		for _, word := range found {
			candidate := verbatimCandidate(word, p.quote, len(found) > 1)
			if !o.isUsers {
				candidate.Text = withoutCode(candidate.Text, p.quote)
			}
			result.Candidates = append(result.Candidates, candidate)
		}
	}
	if spec.Option("nospace") {
		for i, candidate := range result.Candidates {
			result.Candidates[i].Ending = strings.TrimSuffix(candidate.Ending, " ")
		}
	}
	return result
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
	// bash-completion leaves an option open for its value only if it is the first candidate.
	if oneOfSeveral && strings.HasPrefix(word, "--") && strings.HasSuffix(word, "=") {
		candidate.Ending = ""
	} else if quote != 0 && word[len(word)-1] != quote {
		candidate.Ending = string(quote) + " "
	}
	return candidate
}
