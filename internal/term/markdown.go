package term

import (
	"strings"

	"copsh/internal/plaintext"

	"github.com/rivo/uniseg"
)

// Markdown styles an answer for a terminal while it streams. It holds back only the few signs whose meaning is not
// yet known. It wraps prose between words, and leaves code to the terminal, so that a command can be copied. A lone
// * or _ is left as it is, since here it is more often part of a pattern or a name.
type Markdown struct {
	// Width is that of the window, or 0 for no wrapping.
	Width int

	pending string
	inLine  bool   // the start of the line has been dealt with
	fence   string // the marker of the open block
	heading bool
	bold    bool
	code    string // the backticks of the open span

	column    int
	word      string // as it has been printed so far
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
		text, ends := strings.CutSuffix(line, "\n")
		m.pending += text
		out.WriteString(m.render(ends, ends))
	}
	return out.String()
}

// End returns what has been held back.
func (m *Markdown) End() string { return m.render(true, m.inLine || m.pending != "") }

func (m *Markdown) render(whole, breaks bool) (out string) {
	if !m.inLine {
		const longestStart = 200
		signs := strings.TrimLeft(m.pending, " \t")
		mayFence := strings.HasPrefix(signs, "```") || strings.HasPrefix(signs, "~~~")
		if !whole && len(m.pending) < longestStart && (mayFence || strings.Trim(signs, "#*+-`~ ") == "") {
			return ""
		}
		if marker, _ := plaintext.Fence(m.pending); m.fence == "" && marker != "" || m.fence != "" && plaintext.ClosesFence(m.pending, m.fence) {
			if m.pending = ""; m.fence != "" {
				marker = ""
			}
			m.fence = marker
			return ""
		}
		if m.inLine = true; m.fence == "" {
			m.startLine(m.pending[:len(m.pending)-len(signs)], signs)
		}
	}
	if m.fence != "" {
		out, m.pending = m.styled(m.pending), ""
	}
	if out += m.inline(whole); whole {
		*m = Markdown{Width: m.Width, fence: m.fence}
	}
	if breaks {
		out += "\n"
	}
	return out
}

func (m *Markdown) startLine(indent, text string) {
	switch sign, rest, spaced := strings.Cut(text, " "); {
	case !spaced:
	case strings.Trim(sign, "#") == "":
		m.heading, m.pending = true, rest
	case sign == "-" || sign == "*" || sign == "+":
		m.pending = indent + "• " + rest
	}
}

func (m *Markdown) inline(whole bool) string {
	var out strings.Builder
	for m.pending != "" {
		at := strings.IndexAny(m.pending, "*`")
		if at < 0 {
			at = len(m.pending)
		}
		out.WriteString(m.wrapped(m.pending[:at]))
		if m.pending = m.pending[at:]; m.pending == "" {
			break
		}
		const longestRun = 4
		rest := strings.TrimLeft(m.pending, m.pending[:1])
		run := m.pending[:len(m.pending)-len(rest)]
		if rest == "" && !whole && len(run) < longestRun {
			break
		}
		switch m.pending = rest; {
		case run == m.code:
			m.code = ""
		case m.code == "" && run[0] == '`' && rest != "":
			m.code = run
		case m.code == "" && run == "**" && (m.bold || rest != "" && !strings.ContainsAny(rest[:1], " /")):
			m.bold = !m.bold
		default:
			out.WriteString(m.wrapped(run))
		}
	}
	return out.String()
}

// wrapped styles some text. A word that turns out not to fit is taken back and put in the next row, so that none has to
// be held until it ends.
func (m *Markdown) wrapped(text string) string {
	if m.Width == 0 {
		return m.styled(text)
	}
	var out strings.Builder
	for piece := range strings.SplitAfterSeq(text, " ") {
		width, ends := uniseg.StringWidth(piece), m.code == "" && strings.HasSuffix(piece, " ")
		if m.column+width >= m.Width && m.column < m.Width && m.wordWidth < m.column && strings.TrimSpace(m.word+piece) != "" {
			out.WriteString(strings.Repeat("\b", m.wordWidth) + "\x1b[K\n" + m.word)
			m.column = m.wordWidth
		}
		out.WriteString(m.styled(piece))
		// Past the margin the terminal has wrapped, and the column is no longer known.
		if m.column += width; ends || m.column >= m.Width {
			m.word, m.wordWidth = "", 0
		} else {
			m.word, m.wordWidth = m.word+m.styled(piece), m.wordWidth+width
		}
	}
	return out.String()
}

func (m *Markdown) styled(text string) string {
	switch {
	case text == "":
	case m.fence != "" || m.code != "":
		return styleCode + text + styleOff
	case m.heading || m.bold:
		return styleBold + text + styleOff
	}
	return text
}
