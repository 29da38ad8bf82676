package editor

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"copsh/interp/parse"
)

// shellCommands returns the commands that expand the line or run something.
func (e *editor) shellCommands() commandTable {
	return commandTable{
		"magic-space":                 e.magicSpace,
		"shell-expand-line":           e.expandLine,
		"edit-and-execute-command":    e.editAndExecute,
		"vi-edit-and-execute-command": e.editAndExecute,
		"edit-command-line":           func() { e.editInEditor() },
		"vi-edit-command-line":        func() { e.editInEditor() },
	}
}

// expandHistory expands the likes of !! in the line up to end. If that fails, the line stays as it is.
func (e *editor) expandHistory(end int) {
	text, _, err := e.Shell.ExpandHistory("", textOf(e.runes()[:end]))
	if err == nil {
		e.replace(0, end, text)
	}
}

func (e *editor) magicSpace() {
	e.expandHistory(e.cursor())
	e.insert(" ")
}

// expandLine is Ctrl-Alt-E, which replaces the line by its expansion. As in bash, that runs any $(...) in it.
func (e *editor) expandLine() {
	sh := e.Shell
	e.expandHistoryInLine()
	e.expandAliases()
	e.withCookedTerminal(func() {
		sh.RunHookFunc(func() {
			fields, ok := sh.ExpandWords(e.text())
			if ok && !parse.Incomplete(e.text(), sh.ParseOptions()) {
				e.setExpanded(strings.Join(fields, " "))
			}
		})
	})
}

// editAndExecute is Ctrl-X Ctrl-E. It opens the line in the user's editor and, as bash does, runs what is saved.
// An argument names a line of the history to open instead.
func (e *editor) editAndExecute() {
	if e.hasCount() {
		e.recall(e.numberedLine())
	}
	saved := e.editInEditor()
	if saved {
		e.finish(nil)
	}
}

// editInEditor opens the line in the user's editor, and replaces it by what is saved.
func (e *editor) editInEditor() (saved bool) {
	sh := e.Shell
	var edited string
	e.withCookedTerminal(func() {
		sh.RunTopLevel(func() {
			program := cmp.Or(sh.Get("VISUAL"), sh.Get("EDITOR"))
			edited, saved = sh.EditText(program, e.text())
		})
	})
	if saved {
		e.rl.Selection().Reset()
		e.setText(edited)
	}
	return saved
}

// runBoundCommand runs a command of bind -x, which can read and change the line through $READLINE_LINE.
func (e *editor) runBoundCommand(source string) {
	sh := e.Shell
	variables := map[string]string{
		"READLINE_LINE":  e.text(),
		"READLINE_POINT": strconv.Itoa(e.cursor()),
		"READLINE_MARK":  strconv.Itoa(e.markPosition()),
	}
	if e.hasCount() {
		variables["READLINE_ARGUMENT"] = strconv.Itoa(e.takeCount())
	}
	e.withCookedTerminal(func() {
		sh.RunTopLevel(func() {
			for name, value := range variables {
				sh.Export(name, value)
			}
			sh.Eval(source)
		})
		// This is a run of its own, so that it happens even if the command was interrupted.
		sh.RunTopLevel(func() {
			e.setText(sh.Get("READLINE_LINE"))
			e.moveTo(e.positionIn("READLINE_POINT"))
			e.mark = e.positionIn("READLINE_MARK")
			for name := range variables {
				sh.Unset(name)
			}
		})
	})
}

// positionIn returns the number in a shell variable, limited to the positions of the line.
func (e *editor) positionIn(variable string) int {
	n, _ := strconv.ParseInt(e.Shell.Get(variable), 0, 0)
	return min(max(int(n), 0), e.length())
}

// withCookedTerminal takes the line off the screen, calls run with the terminal as a command would get it,
// and then starts the line again below whatever was printed. $? is left as it was.
func (e *editor) withCookedTerminal(run func()) {
	restoreStatus := e.Shell.SaveStatus()
	defer restoreStatus()
	e.saveUndoPoint()
	e.eraseLine()
	e.releaseTerminal()
	run()
	e.applyBindings() // the command may have run bind
	e.takeTerminal()
	e.UI.FreshLine()
	e.reprintPrompt(lastRow(e.Prompt))
	if e.Shell.Ended() {
		e.finish(io.EOF)
	}
}
