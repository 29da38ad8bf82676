package harness

import (
	"os"
	"path/filepath"
	"testing"
)

func TestProgramsDoNotRunAsRoot(t *testing.T) {
	h := NewHome(t)
	h.Write("made/by/the test", "")
	const script = `[ "$(id -u)" != 0 ] && touch "made/by/the test" made/more "$0/more" && echo fine >/dev/stdout`
	Equal(t, "on pipes", h.Run("", "sh", "-c", script, h.TempDir()), Result{Stdout: "fine\n"})

	term := h.Start("sh", "-c", script, h.TempDir())
	Equal(t, "the status on a terminal", term.Wait(), 0)
	Equal(t, "the screen", term.Screen(), "fine\n")
}

func TestATestCanAskForRoot(t *testing.T) {
	h := NewHome(t)
	h.AsRoot()
	Equal(t, "the user", h.Prepare("id -u"), "0\n")
}

func TestAToolThatAllCanReachGivesNoRoot(t *testing.T) {
	h := NewHome(t)
	h.AsRootIfOnlyRootHas("sh", "/bin/sh")
	Equal(t, "it is root", h.UID() == 0, false)
}

func TestAFileBelowAClosedDirectoryIsNotPublic(t *testing.T) {
	closed := t.TempDir()
	below := filepath.Join(closed, "bin")
	err := os.Mkdir(below, 0o755)
	if err != nil {
		t.Fatal(err)
	}
	err = os.Chmod(closed, 0o700)
	if err != nil {
		t.Fatal(err)
	}
	Equal(t, below, isPublic(below), false)
	Equal(t, "/bin/sh", isPublic("/bin/sh"), true)
}
