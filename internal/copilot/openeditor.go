package copilot

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"copsh/internal/copilot/context/source"
	"copsh/internal/copilot/edit"
	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// editorOffer is the menu's entry that opens the user's editor at the place that an error names.
type editorOffer struct {
	// place reads on from "open", as "sum.py:2 in vim" does.
	place string
	path  string
	// line opens the editor, and retry is the line that failed.
	line, retry string
}

// editorOfferFor returns nil if the failure names no place, or if there is no editor.
func (c *Copilot) editorOfferFor(f rule.Failure) *editorOffer {
	editor := rule.Editor(c.ruleShell())
	if editor == "" {
		return nil
	}
	path, line := source.FirstPlace(f.Command, f.Output, edit.ProjectAt(f.Command).Root)
	if path == "" || plaintext.Safe(path) != path {
		return nil
	}
	// The path has its links resolved, and so has to be told from a directory that has too.
	name := rule.EditorOperand(workdir.Dir(c.realDir()).Relative(path))
	program := editorProgram(editor)
	place := name + ":" + strconv.Itoa(line) + " in " + program
	offer := &editorOffer{place: place, path: path, line: editor, retry: f.Line}
	for _, arg := range editorArgs(program, name, strconv.Itoa(line)) {
		offer.line += " " + cmdline.Quote(arg)
	}
	return offer
}

func editorProgram(editor string) string {
	words := cmdline.Words(editor)
	if len(words) == 0 {
		words = strings.Fields(editor)
	}
	return filepath.Base(words[0])
}

// editorArgs returns the arguments with which an editor opens a file at a line.
func editorArgs(program, file, line string) []string {
	switch program {
	case "code", "code-insiders", "codium", "cursor", "windsurf":
		return []string{"--goto", file + ":" + line}
	case "subl", "sublime_text", "zed", "zeditor", "hx", "helix":
		return []string{file + ":" + line}
	case "idea", "goland", "pycharm", "webstorm", "clion", "rubymine", "kate", "mate", "xed":
		return []string{"--line", line, file}
	}
	return []string{"+" + line, file}
}

// openEditor runs the editor, and reports whether the file was written meanwhile.
func (c *Copilot) openEditor(offer editorOffer, private bool) (wasWritten bool) {
	c.session.learner.Stop()
	before, beforeErr := os.Stat(offer.path)
	c.user.Notify(Notice{Kind: Running, Text: offer.line})
	if private {
		offer.line = " " + offer.line
	}
	c.run(RunRequest{Line: offer.line})
	after, afterErr := os.Stat(offer.path)
	if beforeErr != nil || afterErr != nil {
		return false
	}
	return !after.ModTime().Equal(before.ModTime()) || after.Size() != before.Size()
}
