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
	return reference, interp.IsName(strings.TrimPrefix(reference, "{") + "_")
}

func (p place) startsJobArgument() bool {
	if p.typed() != "" || p.commandStart > p.wordStart {
		return false
	}
	command := strings.TrimSpace(p.line[p.commandStart:p.wordStart])
	return slices.Contains(jobCommands, command)
}

// lastPart returns the end of the word that follows any of some separators, or all of the word.
func (p place) lastPart(separators string) string {
	typed := p.typed()
	return typed[strings.LastIndexAny(typed, separators)+1:]
}

// Variables completes the word at the cursor as the name of a variable, with or without a $.
func Variables(sh *interp.Shell, line string, cursor int) Result {
	p := locate(line, cursor)
	result := completeVariable(sh, p, p.lastPart(`$=:"'`))
	for i, candidate := range result.Candidates {
		if strings.HasSuffix(candidate.Ending, "/") {
			result.Candidates[i].Ending = strings.TrimSuffix(candidate.Ending, "/") + p.ending()
		}
	}
	return result
}

func completeVariable(sh *interp.Shell, p place, reference string) Result {
	typed, braced := strings.CutPrefix(reference, "{")
	names, best := closestNames(sh, typed, sh.VariableNames(""))
	result := Result{Start: p.cursor - len(typed), closeness: best}
	for _, name := range names {
		candidate := Candidate{Text: name, Display: name, Ending: p.ending(), kind: variableName}
		if value := peek(sh, name); strings.HasPrefix(value, "/") && sh.IsDir(value) {
			candidate.Ending = "/"
		}
		if braced {
			candidate.Ending = "}" + candidate.Ending
		}
		result.Candidates = append(result.Candidates, candidate)
	}
	return result
}

// Users completes the word at the cursor as the name of a user, with or without a ~.
func Users(sh *interp.Shell, line string, cursor int) Result {
	p := locate(line, cursor)
	if strings.HasPrefix(p.typed(), "~") {
		return completeUser(sh, p)
	}
	return completeListed(sh, p, "user", p.lastPart(`=:"'`))
}

func completeUser(sh *interp.Shell, p place) Result {
	result := completeListed(sh, p, "user", strings.TrimPrefix(p.typed(), "~"))
	result.Start = p.wordStart
	for i, user := range result.Candidates {
		word := "~" + user.Text
		result.Candidates[i] = Candidate{Text: word, Display: word, Description: sh.ExpandTilde(word), Ending: "/"}
	}
	return result
}

// Hosts completes the word at the cursor, or what follows its @, as the name of a host.
func Hosts(sh *interp.Shell, line string, cursor int) Result {
	return completeHost(sh, locate(line, cursor))
}

func completeHost(sh *interp.Shell, p place) Result {
	return completeListed(sh, p, "hostname", p.lastPart(`@=:"'`))
}

// completeListed completes the text that ends at the cursor from an action of compgen.
func completeListed(sh *interp.Shell, p place, action, typed string) Result {
	result := Result{Start: p.cursor - len(typed)}
	for _, name := range sortedSet(compspec.ListAction(sh, action, typed)) {
		candidate := place{}.quotedCandidate(name, name)
		candidate.Ending = p.ending()
		result.Candidates = append(result.Candidates, candidate)
	}
	return result
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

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

// Words offers those of some words that start as the one at the cursor does, in their order. They are not quoted again.
func Words(line string, cursor int, words []string) Result {
	p := locate(line, cursor)
	result := Result{Start: p.wordStart}
	seen := map[string]bool{}
	for _, word := range words {
		if strings.HasPrefix(word, p.typed()) && !seen[word] {
			seen[word] = true
			result.Candidates = append(result.Candidates, Candidate{Text: word, Display: word, Ending: " "})
		}
	}
	return result
}
