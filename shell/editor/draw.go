package editor

import (
	"cmp"
	"slices"
	"unicode"

	"copsh/shell/editor/display"
	"copsh/shell/editor/keymap"
)

// redraw brings the screen up to date, unless keys are waiting that would change it again.
func (e *editor) redraw() {
	if e.ending {
		return
	}
	if e.keysAreWaiting() {
		e.drawLater()
		return
	}
	e.draw()
}

// drawLater has the line drawn as soon as the editor has to wait for a key.
func (e *editor) drawLater() {
	e.isStale = true
	e.UI.Keys.Wake()
}

// draw shows the prompt and the line, with the suggestion or the open widget.
func (e *editor) draw() {
	e.updateSize()
	e.isStale = false
	e.undrawnKeys = 0
	e.shownSuggestion = e.suggestedRest()

	view := e.lineView()
	for _, r := range e.shownSuggestion {
		view.Suggestion = append(view.Suggestion, displayRune(r))
	}
	if e.widget != nil {
		view.Below = e.widget.rows
	}
	view.ScrollsSideways = e.keys.On("horizontal-scroll-mode")
	e.showModeInCursor()
	e.screen.Draw(view)
}

// lineView returns the view of the prompt and the line alone.
func (e *editor) lineView() display.View {
	line := e.runes()
	var styles []style
	if e.History != nil && e.UI.Coloured() && len(line) <= longText {
		styles = highlight(e.Shell, line)
	}
	marked, markedStyle := e.markedText()
	look := func(position int) (rune, string) {
		shown := displayRune(line[position])
		switch {
		case marked.from <= position && position < marked.to:
			return shown, markedStyle
		case styles != nil:
			return shown, styleEscapes[styles[position]]
		}
		return shown, ""
	}
	return display.View{Prompt: e.prompt(), Continuation: e.Continuation, Text: line, Cursor: e.cursor(), Look: look}
}

// markedText returns vi's selection or the active region, which may be empty, and the escape that sets it off.
func (e *editor) markedText() (marked textRange, escape string) {
	const reverseVideo = "\x1b[7m"
	switch {
	case e.rl.Selection().IsVisual():
		marked.from, marked.to = e.rl.Selection().Pos()
		return marked, reverseVideo
	case e.ending:
		return textRange{}, ""
	}
	return e.activeRegion, cmp.Or(keymap.Decode(e.keys.Setting("active-region-start-color")), reverseVideo)
}

// suggestedRest returns what the suggestion would add to the line.
func (e *editor) suggestedRest() []rune {
	if e.length() > longText {
		return nil
	}
	suggestion := runesOf(e.suggestion())
	if len(suggestion) <= e.length() || !slices.Equal(suggestion[:e.length()], e.runes()) {
		return nil
	}
	return suggestion[e.length():]
}

// moveOrAcceptSuggestion returns a command that moves, unless a suggestion is shown. The cursor is then at the end of
// the line, and the named command takes in some of the suggestion instead.
func (e *editor) moveOrAcceptSuggestion(move func(), accept string) func() {
	return func() {
		if len(e.shownSuggestion) == 0 {
			move()
		} else {
			e.call(accept)
		}
	}
}

// acceptSuggestion adds the first runes of the suggestion on the screen to the line.
func (e *editor) acceptSuggestion(length int) {
	e.saveUndoPoint()
	e.insert(textOf(e.shownSuggestion[:length]))
}

func (e *editor) acceptSuggestedWord() {
	rest := e.shownSuggestion
	end := 0
	for end < len(rest) && unicode.IsSpace(rest[end]) {
		end++
	}
	for end < len(rest) && !unicode.IsSpace(rest[end]) {
		end++
	}
	e.acceptSuggestion(end)
}
