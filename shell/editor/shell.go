package editor

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	xterm "golang.org/x/term"

	"copsh/interp/parse"
)

// shellCommands are those that expand the line or run something.
func (e *editor) shellCommands() map[string]func() {
	return map[string]func(){
		"history-expand-line":      func() { e.expandHistory(e.rl.Line().Len()) },
		"magic-space":              func() { e.expandHistory(e.cursor()); e.insert(" ") },
		"shell-expand-line":        e.expandLine,
		"edit-and-execute-command": e.editInEditor,
	}
}

func (e *editor) expandHistory(end int) {
	if text, _, err := e.Shell.ExpandHistory("", textOf((*e.rl.Line())[:end])); err == nil {
		e.replace(0, end, text)
	}
}

func (e *editor) expandLine() {
	sh := e.Shell
	e.expandHistory(e.rl.Line().Len())
	e.outside(func() {
		sh.RunHookFunc(func() {
			if fields, ok := sh.ExpandWords(e.text()); ok && !parse.Incomplete(e.text(), sh.ParseOptions()) {
				e.setText(strings.Join(fields, " "))
			}
		})
	})
}

// editInEditor runs what the user saves, as bash does.
func (e *editor) editInEditor() {
	sh, edited, saved := e.Shell, "", false
	e.outside(func() {
		sh.RunTopLevel(func() { edited, saved = sh.EditText(cmp.Or(sh.Get("VISUAL"), sh.Get("EDITOR")), e.text()) })
	})
	if saved {
		e.setText(edited)
		e.finish(nil)
	}
}

// runBound runs the commands of bind -x, which may change the line through variables.
func (e *editor) runBound(commands string) {
	sh := e.Shell
	variables := map[string]string{
		"READLINE_LINE": e.text(), "READLINE_POINT": strconv.Itoa(e.cursor()), "READLINE_MARK": strconv.Itoa(e.markPlace()),
	}
	e.outside(func() {
		sh.RunTopLevel(func() {
			for name, value := range variables {
				sh.Export(name, value)
			}
			sh.Eval(commands)
		})
		sh.RunTopLevel(func() {
			place := func(name string) int {
				n, _ := strconv.ParseInt(sh.Get(name), 0, 0)
				return min(max(int(n), 0), e.rl.Line().Len())
			}
			e.setText(sh.Get("READLINE_LINE"))
			e.moveTo(place("READLINE_POINT"))
			e.mark = place("READLINE_MARK")
			for name := range variables {
				sh.Unset(name)
			}
		})
	})
}

// outside takes the line off the screen, and gives the terminal to f as a command would get it.
func (e *editor) outside(f func()) {
	defer e.Shell.KeepStatus()()
	e.rl.History.Save()
	e.rl.Display.CursorToLineStart()
	fmt.Fprint(os.Stderr, "\r\x1b[J\x1b[?2004l")
	// A terminal that fails these has hung up, which the next key shows.
	raw, err := xterm.GetState(0)
	_ = xterm.Restore(0, e.cooked)
	f()
	if err == nil {
		_ = xterm.Restore(0, raw)
	}
	if e.applyBindings(); e.keys.On("enable-bracketed-paste") {
		fmt.Fprint(os.Stderr, "\x1b[?2004h")
	}
	e.UI.FreshLine()
	if e.startAgain(lastRow(e.Prompt)); e.Shell.Ended() {
		e.finish(io.EOF)
	}
}
