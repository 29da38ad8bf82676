package interp

import (
	"errors"
	"os"
	"strings"

	"copsh/interp/text"
)

// EditText lets the user change some commands with an editor, as fc does. The editor is a command line, or "" for the
// system's default. It reports false if the editor failed, which is how a user says that nothing should run.
func (sh *Shell) EditText(editor, commands string) (edited string, ok bool) {
	if editor == "" {
		editor = "vi"
		// Debian links this name to the editor that the administrator has chosen.
		if sh.SearchPath("editor") != "" {
			editor = "editor"
		}
	}
	fail := func(err error) { sh.Errorf("cannot edit the command: %v", err) }

	file, err := os.CreateTemp(sh.Get("TMPDIR"), "copsh-*.sh")
	if err != nil {
		fail(err)
		return "", false
	}
	defer os.Remove(file.Name())
	_, writeErr := file.WriteString(commands + "\n")
	if err := errors.Join(writeErr, file.Close()); err != nil {
		fail(err)
		return "", false
	}

	status := sh.Eval(editor + " " + text.SingleQuote(file.Name()))
	if status != 0 {
		return "", false
	}
	edited, err = sh.readSource(file.Name())
	if err != nil {
		fail(err)
	}
	return strings.TrimRight(edited, "\n"), err == nil
}
