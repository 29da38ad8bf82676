package context

import (
	"encoding/json"
	"slices"
	"strings"

	"copsh/internal/llm"
)

// This file brings the agent's history back within its budget. A provider's cache is lost whenever an old message
// changes, so this is done seldom, and then frees much more than is needed.

const (
	outputLeftOut = "[left out, to save room]"

	shortOutcomeChars = 300
	shortMemberChars  = 200 // of each text in an old reply
	longLineChars     = 2000
	minLineChars      = 50
)

// shorten fits the opening and the newest turn in the budget, and leaves the older turns half of what remains.
func (h *AgentHistory) shorten() {
	if len(h.turns) == 0 {
		h.shortenOpening(h.budget)
		return
	}
	older, newest := h.turns[:len(h.turns)-1], h.turns[len(h.turns)-1]
	// The turn that last described the directory may lose that.
	if h.directory != h.firstDirectory {
		newest.directory = h.directory
	}
	h.shortenOpening(h.budget / 2)
	forTurns := func() int { return h.budget - h.opening().Tokens() }
	if tokensOf(newest) > forTurns()*3/4 {
		newest.reply = shortenReply(newest.reply)
	}

	isTooLong := func() bool { return tokensOf(older...) > (forTurns()-tokensOf(newest))/2 }
	for _, shortenTurn := range []func(*turn){h.keepEndsOfOutput, dropOutput} {
		for _, t := range older {
			if isTooLong() {
				shortenTurn(t)
			}
		}
	}
	for len(older) > 0 && isTooLong() {
		h.leftOut.add(older[0])
		older = older[1:]
	}
	h.turns = append(slices.Clone(older), newest)

	h.shortenOpening(max(h.budget/2, h.budget-tokensOf(h.turns...)))
	h.shortenNewest(newest)
	h.shortenOpening(h.budget - tokensOf(h.turns...))
}

func tokensOf(turns ...*turn) (tokens int) {
	for _, t := range turns {
		tokens += llm.Request{Messages: t.messages()}.Tokens()
	}
	return tokens
}

// shortenOpening cuts the messages before the first reply down to some tokens. The instructions and the task stay.
func (h *AgentHistory) shortenOpening(tokens int) {
	const minListingBytes = 300
	fit(tokens, h.opening,
		shrink(&h.leftOut.maxSteps, 12),
		cutText(&h.briefing, 0, keepFirstLines),
		cutText(&h.firstDirectory, minListingBytes, keepFirstLines),
		shrink(&h.leftOut.maxSteps, 3),
		shrink(&h.leftOut.maxNoteChars, 400),
		shrink(&h.leftOut.maxNotes, 6),
	)
}

// shortenNewest is the last resort, for a budget that cannot hold even one turn.
func (h *AgentHistory) shortenNewest(t *turn) {
	fit(h.budget, h.Request,
		cutText(&t.outcome, shortOutcomeChars, keepBothEnds),
		cutText(&t.output, shortOutputBytes, shortenOutput),
	)
}

// cutText returns a cut that takes a quarter off a text at a time, as far as a floor. A scrap is dropped whole.
func cutText(text *string, floor int, shorten func(text string, bytes int) string) cut {
	whole := *text
	bytes := len(whole)
	lower := shrink(&bytes, floor)
	return func() bool {
		if !lower() {
			return false
		}
		*text = ""
		if bytes >= minPartBytes {
			*text = shorten(whole, bytes)
		}
		return true
	}
}

// keepEndsOfOutput is the first thing that is done to an old turn.
func (h *AgentHistory) keepEndsOfOutput(t *turn) {
	// A secret may have been learnt since, and half of it would no longer be recognised.
	mask := h.builder.Masker.Mask
	t.output = shortenOutput(mask(t.output), shortOutputBytes)
	t.outcome = Clip(mask(t.outcome), shortOutputBytes)
	t.reply = shortenReply(mask(t.reply))
	t.directory, _, _ = strings.Cut(t.directory, "\n")
	if len(t.steps) > 0 {
		t.closing = ""
	}
}

// dropOutput is the second.
func dropOutput(t *turn) {
	if len(t.output) > len(outputLeftOut) {
		t.output = outputLeftOut
	}
	t.outcome = Clip(t.outcome, shortOutcomeChars)
}

// shortenOutput keeps the two ends of an output.
func shortenOutput(output string, bytes int) string {
	return keepBothEnds(clipLongLines(output, bytes), bytes)
}

// clipLongLines keeps a few long lines from taking all of the room, if a text does not fit in it.
func clipLongLines(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	const wantedLines = 20
	chars := min(max(bytes/wantedLines, minLineChars), longLineChars)
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Clip(line, chars)
	}
	return strings.Join(lines, "\n")
}

// shortenReply clips the long texts of an action, such as that of a file which it wrote. It stays valid JSON, since a
// model copies the form of its earlier replies.
func shortenReply(reply string) string {
	var members map[string]any
	if len(reply) <= 2*shortMemberChars || json.Unmarshal([]byte(reply), &members) != nil {
		return reply
	}
	for name, value := range members {
		if text, ok := value.(string); ok && name != "note" {
			members[name] = keepBothEnds(text, shortMemberChars)
		}
	}
	var short strings.Builder
	encoder := json.NewEncoder(&short)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(members) // they have just been decoded
	return strings.TrimSpace(short.String())
}

// leftOutTurns is a line for each step, and the notes, of the turns that a history no longer has.
type leftOutTurns struct {
	steps, notes                     []string
	maxSteps, maxNotes, maxNoteChars int
}

func (l *leftOutTurns) add(t *turn) {
	const maxSteps = 30
	l.steps = append(l.steps, t.steps...)
	l.notes = append(l.notes, t.notes...)
	l.maxSteps = maxSteps
	l.maxNotes = len(l.notes)
	l.maxNoteChars = longLineChars
}

func (l *leftOutTurns) String() string {
	const maxChars = 160
	steps := section("Steps so far:", l.steps, l.maxSteps, maxChars)
	return paragraphs(steps, section("Your notes:", l.notes, l.maxNotes, l.maxNoteChars))
}
