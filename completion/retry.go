package completion

import (
	"strings"

	"copsh/interp"
	"copsh/interp/compspec"
)

// retryLoosely completes an argument for which its specification has found nothing. A specification matches only
// prefixes, so it is asked for all that could stand there, and that is matched here. It thus still decides what fits:
// directories for cd, and branches for git switch.
func (c Completer) retryLoosely(p place) Result {
	sh := c.Shell
	nothing := Result{Start: p.wordStart}
	name, found := findSpec(sh, p.words()[0])
	if !found || p.typed() == "" {
		return nothing
	}
	spec, _ := compspec.Load(sh, interp.Completions, name)
	if spec.Option("dirnames") {
		return completeFile(sh, p, onlyDirectories)
	}
	if !mayAskAgain(sh, spec) {
		return nothing
	}
	if dir := directoryOf(compspec.Unquote(p.typed())); !directoryExists(sh, dir) {
		if files := completeOperand(sh, p); len(files.Candidates) > 0 {
			return files
		}
	}

	shortened := p.withOnlyStem()
	if shortened.cursor == p.cursor {
		return nothing
	}
	all, ok := c.completeArgument(shortened)
	if !ok || all.Start > shortened.cursor {
		return nothing
	}
	return all.narrowedTo(sh, p)
}

// withOnlyStem returns the place in a line whose word ends at [place.stemEnd].
func (p place) withOnlyStem() place {
	stem := p.stemEnd()
	p.line = p.line[:stem] + p.line[p.cursor:]
	p.cursor = stem
	return p
}

// narrowedTo returns the candidates that match the word at a place best.
func (r Result) narrowedTo(sh *interp.Shell, p place) Result {
	indexes, best := r.closestTo(sh, p.line[r.Start:p.cursor])
	result := Result{Start: r.Start, closeness: best}
	for _, i := range indexes {
		result.Candidates = append(result.Candidates, r.Candidates[i])
	}
	return result
}

// mayAskAgain reports whether a specification may be run for a word that the user has not typed. The user's own code
// may not, since it may do more than list words: for an empty word, zoxide's starts a picker.
func mayAskAgain(sh *interp.Shell, spec compspec.Spec) bool {
	if spec.Has('C') {
		return false
	}
	return !spec.Has('F') || isStock(sh, spec)
}

// stemEnd returns the end of the part of the word that says what kind of thing follows: a directory, the name of an
// option, an opening quote, or dashes.
func (p place) stemEnd() int {
	typed := p.typed()
	rest := typed[strings.LastIndexAny(typed, "/=:@")+1:]
	if p.quote != 0 {
		rest = rest[strings.IndexByte(rest, p.quote)+1:]
	}
	return p.cursor - len(strings.TrimLeft(rest, "-"))
}
