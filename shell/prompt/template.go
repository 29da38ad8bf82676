package prompt

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"copsh/internal/term"
)

// factsMark stands on both sides of the facts while $PS1 is expanded, to show where they end up. It is an invisible
// part with nothing to print in it.
const factsMark = startInvisible + "\x1f" + endInvisible

// template is an expanded $PS1 in which the facts can be replaced, without any of its commands running again.
type template struct {
	// pieces are the texts around the facts. There is only one if the expansion has lost the marks.
	pieces []string
	// facts is the value of the variable.
	facts string
	// source is $PS1, and settled are the facts that do not change at this prompt.
	source  string
	settled []fact
	// hasSpace says that the space before the facts is in the pieces, unless $PS1 has removed it.
	hasSpace bool
}

// expandWithFacts expands a PS1 that has the facts in it, and keeps the result for [Prompt.Revised].
func (p *Prompt) expandWithFacts(ps1 string, ofLine []fact) string {
	t := &template{source: ps1, settled: append(p.factsOfShell(ps1), ofLine...)}
	facts := p.factsFor(t)
	if strings.Contains(ps1, p.defaultPS1) {
		ps1 = p.withFittingDirectory(ps1, facts)
	}
	t.facts = p.format(facts)
	rest, hasSpace := strings.CutPrefix(t.facts, " ")
	t.hasSpace = hasSpace

	marked := textIf(hasSpace, " ") + factsMark + rest + factsMark
	// With nothing to say and nothing to come, ${COPSH_PROMPT:+...} has to find the variable empty.
	if t.facts == "" && p.repository.hasNothing() {
		marked = ""
	}
	isWritable := p.sh.Set(factsVariable, marked)
	for i, piece := range strings.Split(p.expand(ps1, "$ "), factsMark) {
		if i%2 == 0 {
			t.pieces = append(t.pieces, piece)
		}
	}
	if isWritable {
		p.sh.Set(factsVariable, t.facts)
	}
	p.shown = t
	p.revise()
	return t.String()
}

// Revised returns the prompt, with its marks, if it has changed since it was last returned. Otherwise it returns "".
func (p *Prompt) Revised() string {
	if p.shown == nil || !p.revise() {
		return ""
	}
	return p.WithMarks(p.shown.String())
}

// revise brings the facts up to date, fits them into the window, and reports whether that has changed them.
func (p *Prompt) revise() bool {
	t := p.shown
	if len(t.pieces) == 1 {
		return false
	}
	before, after := t.pieces[0], t.pieces[1]
	restOfRow, _, _ := strings.Cut(after, "\n")
	row := before[strings.LastIndexByte(before, '\n')+1:] + restOfRow
	room := p.maxWidth() - term.TextWidth(row)
	if t.hasSpace {
		room++
	}
	// A prompt that is long without the facts still has the main ones.
	room = max(room, p.maxWidth()/2)
	facts := p.format(fit(p.factsFor(t), room))
	if facts == t.facts {
		return false
	}
	t.facts = facts
	p.sh.Set(factsVariable, facts)
	return true
}

func (t *template) String() string {
	if !t.hasSpace {
		return strings.Join(t.pieces, t.facts)
	}
	pieces := slices.Clone(t.pieces)
	for i := 0; t.facts == "" && i < len(pieces)-1; i++ {
		pieces[i] = strings.TrimSuffix(pieces[i], " ")
	}
	return strings.Join(pieces, strings.TrimPrefix(t.facts, " "))
}

// factsFor returns all that there is to say now.
func (p *Prompt) factsFor(t *template) []fact {
	facts := slices.Concat(factsOfRepository(p.repository.status()), p.factsOfJobs(t.source), t.settled)
	return slices.DeleteFunc(facts, func(f fact) bool { return f.text == "" })
}

func (p *Prompt) format(facts []fact) string {
	var text strings.Builder
	for _, f := range facts {
		text.WriteString(" " + p.coloured(f.colour, f.text, startInvisible, endInvisible))
	}
	return text.String()
}

// maxWidth returns how much of a row the prompt may take.
func (p *Prompt) maxWidth() int {
	const roomToType = 16
	width := term.DefaultWidth
	if p.Keys != nil {
		width = p.Keys.Width()
	}
	return width - min(roomToType, width/4)
}

func widthOf(facts []fact) (width int) {
	for _, f := range facts {
		width += len(" ") + term.TextWidth(f.text)
	}
	return width
}

// fit shortens long names, and then leaves out the facts that matter least, until the rest fit. A failure always stays.
func fit(facts []fact, room int) []fact {
	const shortName = 12
	for _, kind := range []factKind{environmentFact, branchFact, hostFact} {
		for i, f := range facts {
			if excess := widthOf(facts) - room; f.kind == kind && excess > 0 {
				facts[i].text = shorten(f.text, max(term.TextWidth(f.text)-excess, shortName))
			}
		}
	}
	for kind := timeFact; kind < statusFact && widthOf(facts) > room; kind++ {
		facts = slices.DeleteFunc(facts, func(f fact) bool { return f.kind == kind })
	}
	return facts
}

// shorten returns a text, or if that is too wide its start and an ellipsis.
func shorten(text string, width int) string {
	if term.TextWidth(text) <= width {
		return text
	}
	end := 0
	for clusters := uniseg.NewGraphemes(text); clusters.Next() && clusters.Width() < width; {
		width -= clusters.Width()
		_, end = clusters.Positions()
	}
	return text[:end] + "…"
}

// withFittingDirectory has the default prompt show only the directory's last part, if all of it would crowd the row.
func (p *Prompt) withFittingDirectory(ps1 string, facts []fact) string {
	dir := p.sh.AbbreviateHome(p.sh.Get("PWD"))
	width := term.TextWidth(dir) + widthOf(facts) + len(" $ ")
	if width <= p.maxWidth() || strings.Count(dir, "/") < 2 || p.sh.Get("PROMPT_DIRTRIM") != "" {
		return ps1
	}
	return strings.Replace(ps1, p.defaultPS1, strings.Replace(p.defaultPS1, `\w`, `…/\W`, 1), 1)
}
