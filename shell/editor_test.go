package shell_test

import (
	"fmt"
	"testing"

	"copsh/internal/harness"
)

// Each case is a fault of the editor's library that package editor works around.
func TestEditorWorkarounds(t *testing.T) {
	term := newHome(t).Shell()
	for keys, output := range map[string]string{
		"echo a\x1b[1;2Rb":              "ab\n",
		"echo café":                     "café\n",
		"echo ab\x02日本x":                "a日本xb\n",
		"echo a\x1b[15~b":               "ab\n",
		"printf 'no final newline'":     "no final newline⏎\n",
		"echo \x1b[200~pasted\x1b[201~": "pasted\n",
	} {
		term.Check(keys, output)
	}
	harness.Lacks(t, term.Raw(), "\x1b[6n")
}

func TestPastedLinesWaitForEnter(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	term.Type("\x1b[200~touch one\rtouch two\r\x1b[201~# typed")
	term.Expect("# typed")
	harness.Equal(t, "files before Enter", h.Prepare("ls"), "")
	term.Run("")
	harness.Equal(t, "files", h.Prepare("ls"), "one\ntwo\n")
}

func TestOutputAboveTheBottomRowIsKept(t *testing.T) {
	term := newHome(t).Shell()
	numbers := term.Run("seq 40")
	term.Type(fmt.Sprintf(": %0250d\r", 1))
	term.Prompt()
	term.Check("echo last", "last\n")
	harness.Contains(t, numbers, "1\n2\n", "39\n40\n")
	harness.Contains(t, term.Screen(), numbers+"ready2> : 000")
}

func TestTabInsertsWhatIsShared(t *testing.T) {
	h := newHome(t)
	h.Prepare("touch 'report one' 'report two'")
	term := h.Shell()
	term.Type("echo rep\t")
	term.Expect(`> echo report\`)
	term.Check("t\t", "report two\n")
}

func TestADumbTerminalGetsNoEscapes(t *testing.T) {
	h := newHome(t)
	h.Setenv("TERM=dumb")
	term := h.Shell()
	term.Check("echo plain", "plain\n")
	term.Type("mkdir a/b\r")
	term.Expect("Cancel")
	term.Type("1\r")
	term.Prompt()
	harness.Equal(t, "the fix ran", h.Exists("a/b"), true)
	harness.Lacks(t, term.Raw(), "\x1b")
}
