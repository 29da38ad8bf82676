package display

import (
	"math"
	"slices"
	"unicode/utf8"
)

// inOneRow returns a view of as much of the text as fits in a row, as under readline's horizontal-scroll-mode. It moves
// by a third of the width at a time. A < in place of the prompt, or a > at the end, shows that there is more.
func (v View) inOneRow(width int) View {
	const minWidth = 2 * tabWidth
	if width < minWidth {
		return v
	}
	upper, last := SplitPrompt(v.Prompt)
	promptWidth := 0
	for p := range pieces(last) {
		promptWidth += p.width
	}
	afterCursor := min(v.Cursor+1, len(v.Text))
	_, needed := v.span(0, afterCursor, math.MaxInt)
	overflow := promptWidth + needed + len(">") - width

	shown := v
	from := 0
	if overflow > 0 {
		step := width / 3
		// A tab is the widest character that the cut could fall in.
		hiddenColumns := (overflow/step+1)*step + tabWidth - promptWidth
		from, _ = v.span(0, v.Cursor, hiddenColumns)
		shown.Prompt = upper + "<"
		promptWidth = len("<")
	}
	room := width - promptWidth - len(">")
	to, used := v.span(from, len(v.Text), room)
	to = max(to, afterCursor)
	shown.Text = v.Text[from:to]
	shown.Cursor = v.Cursor - from
	if to < len(v.Text) {
		shown.Text = append(slices.Clip(shown.Text), '>')
		used = room
	}
	shown.Look = func(position int) (rune, string) {
		if from+position == to {
			return '>', plain
		}
		return v.Look(from + position)
	}
	shown.Suggestion = v.suggestionWithin(room - used)
	return shown
}

// span returns how far the text from a position reaches within some columns, but not beyond to, and its width.
func (v View) span(from, to, columns int) (end, width int) {
	end, width = fit(v.shownText(from, to), columns)
	return from + end, width
}

// suggestionWithin returns as much of the suggestion as fits in some columns, and marks a cut.
func (v View) suggestionWithin(columns int) []rune {
	end, _ := fit(string(v.Suggestion), columns-1)
	if end == len(v.Suggestion) || columns <= 0 {
		return v.Suggestion[:end]
	}
	return append(slices.Clone(v.Suggestion[:end]), '…')
}

// fit returns how many runes of a text's first line fit in some columns, and their width.
func fit(text string, columns int) (length, width int) {
	for character, characterWidth := range characters(text) {
		if character == "\t" {
			characterWidth = tabWidth
		}
		characterWidth = max(characterWidth, 1)
		if character == "\n" || width+characterWidth > columns {
			break
		}
		width += characterWidth
		length += utf8.RuneCountInString(character)
	}
	return length, width
}
