package copsh

import (
	"strings"

	xterm "golang.org/x/term"

	"copsh/internal/plaintext"
	"copsh/internal/term"
	"copsh/interp"
)

// answerPrinter prints a model's answer to stdout as it comes: styled on a terminal with colours, and else as it is.
type answerPrinter struct {
	sh       *interp.Shell
	markdown *term.Markdown // nil for plain text
	started  bool
	midLine  bool
}

func newAnswerPrinter(sh *interp.Shell) *answerPrinter {
	printer := &answerPrinter{sh: sh}
	if stdoutIsTerminal(sh) && wantsColour(sh) {
		width, _, _ := xterm.GetSize(sh.Input(1).Fd()) // without a width, nothing is wrapped
		printer.markdown = &term.Markdown{Width: width}
	}
	return printer
}

func (p *answerPrinter) add(piece string) {
	p.started = true
	if p.markdown != nil {
		p.sh.Print("copsh", p.markdown.Add(piece))
		return
	}
	if text := plaintext.Safe(piece); text != "" {
		p.midLine = !strings.HasSuffix(text, "\n")
		p.sh.Print("copsh", text)
	}
}

// end prints what has been held back, and ends the last line.
func (p *answerPrinter) end() {
	if !p.started {
		return
	}
	if p.markdown != nil {
		p.sh.Print("copsh", p.markdown.End())
	} else if p.midLine {
		p.sh.Print("copsh", "\n")
	}
}
