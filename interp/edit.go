package interp

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"copsh/interp/text"
)

// EditText lets the user change some commands with an editor, which is a command line or "" for the system's.
// It reports false if the editor failed, which is how a user says that nothing should run.
func (sh *Shell) EditText(editor, commands string) (edited string, ok bool) {
	if editor == "" && sh.SearchPath("editor") != "" {
		editor = "editor"
	}
	file, err := os.CreateTemp(sh.Get("TMPDIR"), "copsh-*.sh")
	if err == nil {
		defer os.Remove(file.Name())
		_, err = file.WriteString(commands + "\n")
		err = errors.Join(err, file.Close())
	}
	if err == nil && sh.Eval(cmp.Or(editor, "vi")+" "+text.Single(file.Name())) != 0 {
		return "", false
	}
	if err == nil {
		edited, err = sh.readSource(file.Name())
	}
	if err != nil {
		sh.Errorf("cannot edit the command: %v", err)
	}
	return strings.TrimRight(edited, "\n"), err == nil
}
