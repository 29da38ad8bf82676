package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestADeletedLineIsInNoneOfCopshsFiles(t *testing.T) {
	h := newHome(t)
	h.Write("bin/deploy", "#!/bin/sh\ntest -e ~/ready || { echo the stage is cold >&2; exit 3; }\n")
	h.Write(".bashrc", "PATH=~/bin:$PATH")
	h.Prepare("chmod +x bin/deploy; git init -q shop; echo old >shop/notes")
	term := h.Shell()
	runAll(term, "cd shop", "deploy zebra", "true; deploy --password=hunter2hunter2 ~/zebra", "touch ~/ready",
		"deploy zebra", `deploy "zebra" 2 && true`, "rm notes # zebra")
	files := func() string { return h.Prepare("find .local/state/copsh -type f -exec cat {} +") }
	harness.Contains(t, files(), "[masked-secret]", "deploy zebra 2")

	term.Type(ctrlR + "zebra" + strings.Repeat(shiftDelete, 4))
	term.Expect("(failed reverse-i-search)", "deleted from the history")
	harness.Equal(t, "a file has it", strings.Contains(files(), "zebra"), false)
	harness.Contains(t, term.Run("\x07copsh undo --list"), "(a deleted line)")

	runAll(term, "rm ~/ready", "true; deploy okapi", "history -d -2")
	harness.Equal(t, "a file has it after history -d", strings.Contains(files(), "okapi"), false)
}

func TestDeletingALineNamesTheFileThatStillHasIt(t *testing.T) {
	h := newHome(t)
	h.Write(".bash_history", ": imported\n: typed and more\n")
	term := h.Shell()
	term.Run(": typed")
	term.Type(ctrlR + "imported" + shiftDelete)
	term.Expect("deleted from the history, but it is still in ~/.bash_history")
	term.Type("\x07" + ctrlR + "typed" + shiftDelete)
	expectRows(term, `^❯ : typed and more\n  deleted from the history$`)
	harness.Equal(t, "bash's file", h.Read(".bash_history"), ": imported\n: typed and more\n")
}
