package completion

import (
	"slices"
	"strings"

	"copsh/interp"
	"copsh/interp/compspec"
)

// jobCommands take jobs, so those are offered even before a % is typed.
var jobCommands = []string{"fg", "bg", "disown"}

// completeMarkedName completes a $variable, a ~user or a %job, whatever the command. It finds nothing for other words.
func completeMarkedName(sh *interp.Shell, p place) Result {
	typed := p.typed()
	if reference, ok := p.variableReference(); ok {
		return completeVariable(sh, p, reference)
	}
	if strings.HasPrefix(typed, "~") && !strings.Contains(typed, "/") {
		return completeUser(sh, p)
	}
	if strings.HasPrefix(typed, "%") || p.startsJobArgument() {
		return completeJob(sh, p)
	}
	return Result{}
}

// variableReference returns what follows the $, if the cursor is in the name of a variable that would be expanded:
// "HO" for $HO, and "{HO" for ${HO.
func (p place) variableReference() (string, bool) {
	typed := p.typed()
	dollar := strings.LastIndexByte(typed, '$')
	if dollar < 0 || p.quote == '\'' || strings.HasSuffix(typed[:dollar], `\`) {
		return "", false
	}
	reference := typed[dollar+1:]
	// The underscore lets an empty name pass.
	return reference, interp.IsName("_" + strings.TrimPrefix(reference, "{"))
}

func (p place) startsJobArgument() bool {
	if p.typed() != "" || p.commandStart > p.wordStart {
		return false
	}
	command := strings.TrimSpace(p.line[p.commandStart:p.wordStart])
	return slices.Contains(jobCommands, command)
}

func completeVariable(sh *interp.Shell, p place, reference string) Result {
	prefix, braced := strings.CutPrefix(reference, "{")
	result := Result{Start: p.cursor - len(prefix)}
	for _, name := range compspec.ListAction(sh, "variable", prefix) {
		candidate := Candidate{Text: name, Display: name}
		if braced {
			candidate.Ending = "}"
		}
		if strings.HasPrefix(sh.Get(name), "/") && sh.IsDir(sh.Get(name)) {
			candidate.Ending += "/"
		}
		result.Candidates = append(result.Candidates, candidate)
	}
	return result
}

func completeUser(sh *interp.Shell, p place) Result {
	result := Result{Start: p.wordStart}
	users := compspec.ListAction(sh, "user", strings.TrimPrefix(p.typed(), "~"))
	for _, user := range slices.Sorted(slices.Values(users)) {
		word := "~" + user
		candidate := Candidate{Text: word, Display: word, Description: sh.ExpandTilde(word), Ending: "/"}
		result.Candidates = append(result.Candidates, candidate)
	}
	return result
}

// completeJob offers the jobs whose number or command starts as the word does.
func completeJob(sh *interp.Shell, p place) Result {
	result := Result{Start: p.wordStart}
	for _, job := range sh.Jobs() {
		spec := job.Spec()
		if strings.HasPrefix(spec, p.typed()) || strings.HasPrefix("%"+job.Text(), p.typed()) {
			candidate := Candidate{Text: spec, Display: spec, Description: job.Text(), Ending: " "}
			result.Candidates = append(result.Candidates, candidate)
		}
	}
	return result
}

// completeCommandName completes the first word of a command. A specification from `complete -I`, or on an empty line
// from `complete -E`, comes first. Without one an empty word gets nothing, and not a list of every command.
func completeCommandName(sh *interp.Shell, p place) Result {
	specName := compspec.Initial
	if strings.TrimSpace(p.line) == "" {
		specName = compspec.Empty
	}
	generated := runSpec(sh, p, specName)
	if generated.final {
		return generated.result
	}

	result := Result{Start: p.wordStart}
	word := compspec.Unquote(p.typed())
	if word == "" {
		return result
	}
	names := slices.Sorted(slices.Values(compspec.ListAction(sh, "command", word)))
	names = slices.Compact(names)
	if len(names) == 0 {
		// The word may be the start of the path to a program.
		directories := compspec.ListAction(sh, onlyDirectories, word)
		return pathCandidates(sh, p, p.wordStart, withoutHidden(directories, word))
	}
	if strings.Contains(word, "/") {
		return pathCandidates(sh, p, p.wordStart, withoutHidden(names, word))
	}
	builtins := sh.BuiltinNames()
	for _, name := range names {
		result.Candidates = append(result.Candidates, commandCandidate(sh, p, name, builtins))
	}
	return result
}

// commandCandidate describes a command by what the shell would take it for. A program gets no description.
func commandCandidate(sh *interp.Shell, p place, name string, builtins []string) Candidate {
	candidate := p.quotedCandidate(name, name)
	alias, isAlias := sh.Table(interp.Aliases)[name]
	switch {
	case isAlias:
		candidate.Description = alias
	case slices.Contains(interp.Keywords(), name):
		candidate.Text = name // a quoted [[ would not be a keyword
		candidate.Description = "keyword"
	case sh.HasFunction(name):
		candidate.Description = "function"
	case slices.Contains(builtins, name):
		candidate.Description = "builtin"
	}
	return candidate
}
