package console

import (
	"bytes"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/vt"
)

// The emulator moves every cell of the screen for each line that scrolls. So output is not drawn until somebody looks,
// and the lines that would have scrolled out of memory by then are never drawn at all.

// maxDrawDelay is how long output may wait to be drawn while more keeps coming. A program that has asked where the
// cursor is gets no reply until then.
const maxDrawDelay = 400 * time.Millisecond

// lazyScreen is an emulated screen, with the output that has yet to be drawn on it.
type lazyScreen struct {
	emulator *vt.Emulator
	backlog  []byte
	since    time.Time // when the backlog was last empty
}

func newLazyScreen(size Size) lazyScreen {
	emulator := vt.NewEmulator(size.Columns, size.Rows)
	emulator.SetScrollbackSize(MaxLines + size.Rows)
	return lazyScreen{emulator: emulator}
}

func (s *lazyScreen) write(output []byte) {
	if len(s.backlog) == 0 {
		s.since = time.Now()
	}
	s.backlog = append(s.backlog, output...)
	if time.Since(s.since) > maxDrawDelay {
		s.drawn()
	}
}

// drawn returns the emulator, with all the output on it.
func (s *lazyScreen) drawn() *vt.Emulator {
	// That many lines fill the screen and the scrollback, after a screenful that may have overwritten older text.
	kept := MaxLines + 3*s.emulator.Height()
	for _, part := range withoutLostLines(s.backlog, kept) {
		_, _ = s.emulator.Write(part)
	}
	s.backlog = s.backlog[:0]
	return s.emulator
}

// withoutLostLines returns the parts of some output that have to be drawn. Of each run of plain lines those are the
// first, which may finish an earlier line, and the last ones.
func withoutLostLines(output []byte, kept int) (parts [][]byte) {
	partStart := 0
	var lineEnds []int // of the current run
	endRun := func() {
		if len(lineEnds) > kept+1 {
			parts = append(parts, output[partStart:lineEnds[0]])
			partStart = lineEnds[len(lineEnds)-1-kept]
		}
		lineEnds = lineEnds[:0]
	}
	end := 0
	for line := range bytes.Lines(output) {
		end += len(line)
		if isPlainLine(line) {
			lineEnds = append(lineEnds, end)
		} else {
			endRun()
		}
	}
	endRun()
	return append(parts, output[partStart:])
}

// isPlainLine reports whether a line draws only on its own rows, and leaves the cursor at the start of the next.
func isPlainLine(line []byte) bool {
	rest, isWhole := bytes.CutSuffix(line, []byte("\r\n"))
	if !isWhole || !utf8.Valid(rest) {
		return false
	}
	for i := 0; i < len(rest); i++ {
		switch char := rest[i]; {
		case char >= ' ' || char == '\t' || char == '\r' || char == '\b':
		case char == '\x1b' && plainEscapeLength(rest[i:]) > 0:
			i += plainEscapeLength(rest[i:]) - 1
		default:
			return false
		}
	}
	return true
}

// plainEscapeLength returns the length of the escape sequence that starts some output if it sets a colour, erases in
// the row or goes to a column, as ESC [1;31m, ESC [K and ESC [1G do. Otherwise it returns 0.
func plainEscapeLength(output []byte) int {
	afterBracket, isControl := bytes.CutPrefix(output, []byte("\x1b["))
	final := bytes.TrimLeft(afterBracket, "0123456789;:")
	if !isControl || len(final) == 0 || final[0] != 'm' && final[0] != 'K' && final[0] != 'G' {
		return 0
	}
	return len(output) - len(final) + 1
}
