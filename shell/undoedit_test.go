package shell_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"copsh/internal/dev/harness"
)

// editLine returns the line that changes "old" to "new" in a file which holds just that word.
func editLine(file string) string {
	sum := sha256.Sum256([]byte("old\n"))
	return fmt.Sprintf("copsh --apply %s %x 1:1 old new", file, sum[:6])
}

func TestAnEditIsSavedAnywhereUnlessItIsIgnored(t *testing.T) {
	h := undoHome(t)
	h.Prepare("mkdir plain; touch plain/Makefile; for f in plain/f p/f p/a.log; do echo old >$f; done")

	h.Prepare("cd plain; " + editLine("f"))
	harness.Equal(t, "edited outside git", h.Read("plain/f"), "new\n")
	h.Prepare("copsh undo --yes")
	harness.Equal(t, "restored outside git", h.Read("plain/f"), "old\n")

	term := undoShell(h)
	harness.Contains(t, term.Run(editLine("a.log")), "has not saved a.log (ignored)")
	term.Run(editLine("f") + " && true")
	harness.Equal(t, "edited in a typed line", h.Read("p/f"), "new\n")
	term.Run("copsh undo --yes")
	harness.Equal(t, "files", h.Read("p/f")+h.Read("p/a.log"), "old\nnew\n")
}
