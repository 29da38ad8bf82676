package term

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"copsh/internal/plaintext"
)

// Mirror shows what a program writes to another terminal. It lets through what draws, and drops what would set a
// title or the clipboard, or make this terminal answer.
type Mirror struct {
	UI      *UI
	pending string // an escape or a character that has yet to end
}

var drawing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\x1b(\[[0-9;:]*[@A-HJ-MPSTXZ` + "`" + `bdfmrsu]|\[\?(7|25|47|1047|1049)[hl]|[78DEM]|\([0B])$`)
})

// Write shows a piece of the output. Where the terminal cannot redraw, it shows the text alone.
func (m *Mirror) Write(piece []byte) {
	const longestEscape = 4096
	text := m.pending + string(piece)
	end := len(text)
	if at := strings.LastIndexByte(text, KeyEscape[0]); at >= 0 && end-at < longestEscape && isOpenEscape(text[at+1:]) {
		end = at
	} else if _, size := utf8.DecodeLastRuneInString(text); size == 1 {
		for at := end - 1; at >= max(end-utf8.UTFMax, 0); at-- {
			if utf8.RuneStart(text[at]) && !utf8.FullRuneInString(text[at:]) {
				end = at
			}
		}
	}
	if text, m.pending = text[:end], text[end:]; m.UI.Keys == nil || !m.UI.Keys.Redraws {
		m.UI.print(strings.ReplaceAll(plaintext.Safe(text), "\n", m.newline()))
		return
	}
	var out strings.Builder
	at := 0
	for _, span := range append(plaintext.Escapes().FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		out.WriteString(strings.Map(func(r rune) rune {
			if !strings.ContainsRune("\r\n\t\b", r) && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
				return -1
			}
			return r
		}, text[at:span[0]]))
		if at = span[1]; drawing().MatchString(text[span[0]:at]) {
			out.WriteString(text[span[0]:at])
		}
	}
	m.UI.print(out.String())
}

func (m *Mirror) newline() string {
	if m.UI.Keys == nil {
		return "\n"
	}
	return "\r\n"
}

// isOpenEscape reports whether more has to follow what has come after an Esc.
func isOpenEscape(rest string) bool {
	switch {
	case rest == "":
		return true
	case rest[0] == '[':
		return !strings.ContainsFunc(rest[1:], func(r rune) bool { return r < ' ' || r > '?' })
	case strings.IndexByte("]P^_X", rest[0]) >= 0:
		return !strings.Contains(rest, "\a")
	}
	return strings.Trim(rest, " !\"#$%&'()*+,-./") == ""
}
