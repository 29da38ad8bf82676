package completion

import (
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/interp"
	"copsh/interp/compspec"
)

// offer makes candidates of the choices that match the typed word best. They keep their order, and are quoted as the
// word was. Files follow them if files fit there too, and stand in for them if no choice matches.
//
// A choice is a whole word, or else what may follow the = of an option, an @ or a colon in the typed word.
func offer(sh *interp.Shell, p place, choices cmdline.Choices) Result {
	result := matchChoices(sh, p, p.wordStart, choices.List)
	if value := matchValue(sh, p, choices.List); value.isCloserThan(result) {
		result = value
	}
	if choices.OrFiles || len(result.Candidates) == 0 {
		return combine(p, result, completeOperand(sh, p))
	}
	return result
}

// matchChoices returns the choices that match the text from start to the cursor.
func matchChoices(sh *interp.Shell, p place, start int, choices []cmdline.Choice) Result {
	m := newMatcher(sh, compspec.Unquote(p.line[start:p.cursor]))
	indexes, best := closest(len(choices), func(i int, worst closeness) closeness {
		return m.compareUpTo(choices[i].Word, worst)
	})
	result := Result{Start: start, closeness: best}
	seen := map[string]bool{"": true}
	for _, i := range indexes {
		choice := choices[i]
		if seen[choice.Word] {
			continue
		}
		seen[choice.Word] = true
		candidate := p.quotedCandidate(choice.Word, choice.Word)
		candidate.Description = choice.Description
		if strings.ContainsAny(choice.Word[len(choice.Word)-1:], "/=:") {
			candidate.Ending = ""
		}
		result.Candidates = append(result.Candidates, candidate)
	}
	return result
}

// matchValue returns the choices that match the last part of a word such as --context=pr, me@ho or HEAD:ma.
func matchValue(sh *interp.Shell, p place, choices []cmdline.Choice) Result {
	typed := p.typed()
	separator := strings.LastIndexAny(typed, "=:@")
	if separator < 0 || strings.ContainsAny(typed[:separator], `'"\`) {
		return Result{}
	}
	isOption := func(choice cmdline.Choice) bool { return strings.HasPrefix(choice.Word, "-") }
	values := slices.DeleteFunc(slices.Clone(choices), isOption)
	result := matchChoices(sh, p, p.wordStart+separator+1, values)

	// What follows CC= or host: is seldom one of the choices, so there it takes a start that they share.
	expectsValue := typed[separator] == '@' || typed[separator] == '=' && typed[0] == '-'
	if !expectsValue && (result.Start == p.cursor || result.closeness != byPrefix) {
		return Result{}
	}
	return result
}

// isCloserThan reports whether a result has candidates that match better than any of another.
func (r Result) isCloserThan(other Result) bool {
	return len(r.Candidates) > 0 && (len(other.Candidates) == 0 || r.closeness < other.closeness)
}

// combine returns the result that matches better. If they match equally well, it has the candidates of both.
func combine(p place, first, second Result) Result {
	switch {
	case first.isCloserThan(second):
		return first
	case second.isCloserThan(first) || len(first.Candidates) == 0:
		return second
	}
	both := Result{Start: min(first.Start, second.Start), closeness: first.closeness}
	seen := map[string]bool{}
	for _, result := range []Result{first, second} {
		for _, candidate := range result.Candidates {
			candidate.Text = p.line[both.Start:result.Start] + candidate.Text
			if !seen[candidate.Text] {
				seen[candidate.Text] = true
				both.Candidates = append(both.Candidates, candidate)
			}
		}
	}
	return both
}
