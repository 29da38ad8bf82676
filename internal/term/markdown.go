package term

import (
	"strings"

	"github.com/rivo/uniseg"

	"copsh/internal/plaintext"
)

// Markdown styles a model's answer for a terminal while it streams. It holds back only the few characters whose
// meaning is not yet known, such as a * that may become **. It wraps prose between words, but leaves code for the
// terminal to wrap, so that a command can be copied. A lone * or _ is never emphasis, since in an answer about the
// shell it is more often part of a pattern or a name.
type Markdown struct {
	// Width is that of the window, or 0 for no wrapping.
	Width int

	pending string // the text of the current line that has not been rendered yet
	inLine  bool   // the start of the line has been rendered
	fence   string // the marker of the open code block, such as ```
	heading bool
	bold    bool
	code    string // the backticks of the open code span

	column    int
	word      string // the last word as it has been printed so far, with its styles
	wordWidth int
}

const (
	styleOff  = "\x1b[0m"
	styleBold = "\x1b[1m"
	styleCode = "\x1b[35m" // magenta, which can be read on light and on dark
)

// Add returns what to print for a piece of the answer. Each result starts and ends in the plain style.
func (m *Markdown) Add(piece string) string {
	var out strings.Builder
	for line := range strings.Lines(plaintext.Safe(piece)) {
		text, lineEnded := strings.CutSuffix(line, "\n")
		m.pending += text
		out.WriteString(m.render(lineEnded, lineEnded))
	}
	return out.String()
}

// End returns what has been held back, and a newline if the answer lacks its last one.
func (m *Markdown) End() string {
	lacksNewline := m.inLine || m.pending != ""
	return m.render(true, lacksNewline)
}

// render consumes as much of the pending text as can be styled now, which is all of it once the line has ended.
func (m *Markdown) render(lineEnded, addNewline bool) string {
	if !m.inLine {
		if !lineEnded && m.startIsUndecided() {
			return ""
		}
		if m.takeFence() {
			return ""
		}
		m.inLine = true
		if m.fence == "" {
			m.takeLineMarker()
		}
	}
	var out string
	if m.fence != "" {
		out = m.styled(m.pending)
		m.pending = ""
	} else {
		out = m.renderInline(lineEnded)
	}
	if lineEnded {
		// Only a code block lasts beyond its line, so one stray ** cannot make all the rest bold.
		*m = Markdown{Width: m.Width, fence: m.fence}
	}
	if addNewline {
		out += "\n"
	}
	return out
}

// startIsUndecided reports whether the line so far may still turn out to be a fence, a heading or a bullet.
func (m *Markdown) startIsUndecided() bool {
	const maxHeldBack = 200
	if len(m.pending) >= maxHeldBack {
		return false
	}
	text := strings.TrimLeft(m.pending, " \t")
	mayBeFence := strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~")
	onlyMarkers := strings.Trim(text, "#*+-`~ ") == ""
	return mayBeFence || onlyMarkers
}

// takeFence consumes the line if it opens or closes a code block, and reports whether it did.
func (m *Markdown) takeFence() bool {
	if m.fence == "" {
		m.fence, _ = plaintext.Fence(m.pending)
		if m.fence == "" {
			return false
		}
	} else {
		if !plaintext.ClosesFence(m.pending, m.fence) {
			return false
		}
		m.fence = ""
	}
	m.pending = ""
	return true
}

// takeLineMarker removes the # of a heading, or replaces the -, * or + of a list item by a bullet.
func (m *Markdown) takeLineMarker() {
	text := strings.TrimLeft(m.pending, " \t")
	margin := strings.TrimSuffix(m.pending, text)
	marker, rest, found := strings.Cut(text, " ")
	if !found {
		return
	}
	switch {
	case strings.Trim(marker, "#") == "":
		m.heading = true
		m.pending = rest
	case marker == "-" || marker == "*" || marker == "+":
		m.pending = margin + "• " + rest
	}
}

// renderInline consumes the pending text, acting on each run of asterisks or backticks in it.
func (m *Markdown) renderInline(lineEnded bool) string {
	const maxHeldRun = 4
	var out strings.Builder
	for m.pending != "" {
		at := strings.IndexAny(m.pending, "*`")
		if at < 0 {
			at = len(m.pending)
		}
		out.WriteString(m.wrapped(m.pending[:at]))
		m.pending = m.pending[at:]
		if m.pending == "" {
			break
		}
		rest := strings.TrimLeft(m.pending, m.pending[:1])
		run := strings.TrimSuffix(m.pending, rest)
		if rest == "" && !lineEnded && len(run) < maxHeldRun {
			break // the next piece may make the run longer
		}
		m.pending = rest
		if !m.toggleStyle(run, rest) {
			out.WriteString(m.wrapped(run))
		}
	}
	return out.String()
}

// toggleStyle opens or closes a code span or bold text. It reports false if the run is ordinary text.
func (m *Markdown) toggleStyle(run, rest string) bool {
	// Neither "2 ** 3" nor "**/name" starts bold text.
	mayOpenBold := rest != "" && rest[0] != ' ' && rest[0] != '/'
	switch {
	case run == m.code:
		m.code = ""
	case m.code != "":
		return false
	case run[0] == '`' && rest != "":
		m.code = run
	case run == "**" && (m.bold || mayOpenBold):
		m.bold = !m.bold
	default:
		return false
	}
	return true
}

// wrapped styles some text and breaks it between words. A word is printed as it arrives. If it then turns out not to
// fit, it is erased and printed again in the next row.
func (m *Markdown) wrapped(text string) string {
	if m.Width == 0 {
		return m.styled(text)
	}
	var out strings.Builder
	for piece := range strings.SplitAfterSeq(text, " ") {
		width := uniseg.StringWidth(piece)
		reachesMargin := m.column < m.Width && m.column+width >= m.Width
		wordCanMove := m.wordWidth < m.column && strings.TrimSpace(m.word+piece) != ""
		if reachesMargin && wordCanMove {
			out.WriteString(strings.Repeat("\b", m.wordWidth) + EraseToEndOfRow + "\n" + m.word)
			m.column = m.wordWidth
		}
		out.WriteString(m.styled(piece))
		m.column += width

		// A code span counts as one word. Past the margin the terminal has wrapped, and nothing can be erased.
		endsWord := m.code == "" && strings.HasSuffix(piece, " ")
		if endsWord || m.column >= m.Width {
			m.word = ""
			m.wordWidth = 0
		} else {
			m.word += m.styled(piece)
			m.wordWidth += width
		}
	}
	return out.String()
}

func (m *Markdown) styled(text string) string {
	switch {
	case text == "":
		return ""
	case m.fence != "" || m.code != "":
		return styleCode + text + styleOff
	case m.heading || m.bold:
		return styleBold + text + styleOff
	}
	return text
}
