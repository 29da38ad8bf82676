package copsh

import (
	"context"
	"strings"
	"time"

	xterm "golang.org/x/term"

	reply "copsh/internal/copilot/answer"
	"copsh/internal/copilot/rule"
	"copsh/internal/llm"
	"copsh/internal/plaintext"
	"copsh/internal/term"
	"copsh/interp"
)

// page prints an answer to stdout: as styled Markdown on a terminal with colours, and else as it is.
type page struct {
	sh       *interp.Shell
	markdown *term.Markdown
	open     bool // the last line has not ended
}

func newPage(sh *interp.Shell) *page {
	if sh.UnaryTest('t', "1") && wantsColour(sh) {
		width, _, _ := xterm.GetSize(sh.Input(1).Fd()) // without one, nothing is wrapped
		return &page{sh: sh, markdown: &term.Markdown{Width: width}}
	}
	return &page{sh: sh}
}

func (p *page) add(text string) {
	if p.markdown != nil {
		p.sh.Print("copsh", p.markdown.Add(text))
	} else if text = plaintext.Safe(text); text != "" {
		p.open = !strings.HasSuffix(text, "\n")
		p.sh.Print("copsh", text)
	}
}

func (p *page) end() {
	if p.markdown != nil {
		p.sh.Print("copsh", p.markdown.End())
	} else if p.open {
		p.sh.Print("copsh", "\n")
	}
}

// consult prints the model's answer as it comes, and returns it if it was whole. An explanation that comes as JSON
// is held back, and shown as prose.
func (l *link) consult(r llm.Request, explains bool) (answer llm.Answer, err error) {
	if r = l.Masked(r); l.TakeCount() > 0 {
		l.c.UI(l.sh).Note("Secrets were masked.")
	}
	out, begun, held := newPage(l.sh), false, false
	err = l.wait("Asking", func(ctx context.Context, spinner *term.Spinner) (err error) {
		answer, err = l.Ask(ctx, r, llm.Progress{Waiting: l.sayBusy(spinner), Text: func(text string) {
			if held = held || !begun && explains && text[0] == '{'; !held {
				spinner.Stop()
				out.add(text)
			}
			begun = true
		}})
		return err
	})
	if held && err == nil {
		out.add(reply.Prose(answer.Text))
	}
	out.end()
	return answer, err
}

// fixesIn returns the commands of an answer, fit to run where they hold a secret's name, but not yet vetted.
func (l *link) fixesIn(answer string) (fixes []rule.Fix) {
	const longestKept = 4000
	explanation := strings.ToValidUTF8(reply.Prose(answer[:min(len(answer), longestKept)]), "")
	for _, command := range reply.Commands(answer, l.sh.IsCommandWord) {
		if restored, ok := l.Restore(command); ok {
			fixes = append(fixes, rule.Fix{Command: restored, Why: reply.Cause(explanation), Source: rule.FromModel, Explanation: explanation})
		} else {
			l.c.UI(l.sh).Note("A command is not offered, since it has " + l.StandIn(command) + " where the secret belongs.")
		}
	}
	return fixes
}

// exchange is the last question and its answer, masked, which the next question may follow up. Only the one who
// has already seen it is sent it again.
type exchange struct {
	messages []llm.Message
	host     string
	at       time.Time
}

const followUpTime = 30 * time.Minute

func (l *link) remember(question, answer string) {
	messages := []llm.Message{{Role: llm.User, Content: l.Mask(question)}, {Role: llm.Assistant, Content: answer}}
	l.c.exchange = exchange{messages, l.Host(), time.Now()}
}

// following returns the messages for a question.
func (l *link) earlier() (messages []llm.Message) {
	if e := l.c.exchange; e.host == l.Host() && time.Since(e.at) < followUpTime {
		messages = append(messages, e.messages...)
		l.Assume(e.messages[0].Content)
	}
	return messages
}
