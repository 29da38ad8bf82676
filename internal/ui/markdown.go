package ui

import (
	"strings"

	"copsh/internal/reply"
)

// Markdown styles an answer for a terminal while it streams. It holds back only the few signs whose meaning is not
// yet known, and leaves wrapping to the terminal, so that a command can be copied. A lone * or _ is left as it is,
// since here it is more often part of a pattern or a name.
type Markdown struct {
	pending string
	inLine  bool   // the start of the line has been dealt with
	fence   string // the marker of the open block
	heading bool
	bold    bool
	code    string // the backticks of the open span
}

const (
	styleOff  = "\x1b[0m"
	styleBold = "\x1b[1m"
	styleCode = "\x1b[36m"
)

// Add returns what to print for a piece of the answer. Each result starts and ends in the plain style.
func (m *Markdown) Add(piece string) string {
	var out strings.Builder
	for line := range strings.Lines(Safe(piece)) {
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
		if marker, _ := reply.Fence(m.pending); m.fence == "" && marker != "" || m.fence != "" && reply.Closes(m.pending, m.fence) {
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
		*m = Markdown{fence: m.fence}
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
		out.WriteString(m.styled(m.pending[:at]))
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
			out.WriteString(m.styled(run))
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
