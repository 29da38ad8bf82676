package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/shell/editor/keymap"
)

func TestReadWithTheEditorEndsAsInBash(t *testing.T) {
	harness.NeedBash(t)
	h := newHome(t)
	const script = `read -e -n 3 -p 'one: ' a; read -e -d , -i 'b' -p 'two: ' b; read -e -t 600 -i c -p 'three: ' c
		read -e -t 0.1 -p 'four: ' d; echo "[$a] [$b] [$c] $? end"`
	for _, shell := range []string{"bash", harness.Copsh} {
		term := h.Start(shell, "-c", script)
		for _, step := range [][2]string{{"one:", "a\x01bc"}, {"two: b", "\x01x,"}, {"three: c", "\x01y\r"}} {
			term.Expect(step[0])
			term.Type(step[1])
		}
		term.Expect("[bca] [xb] [yc] 142 end")
	}
}

func TestReadWithTheEditorRecallsTheHistory(t *testing.T) {
	term := newHome(t).Shell()
	term.Run(": earlier")
	term.Type("read -e -p \"line$((1+1)): \" x; echo \"[$x]\"\r")
	term.Expect("line2:")
	term.Type("\x10\x10\r")
	harness.Contains(t, term.Prompt(), "[: earlier]")
}

func TestCtrlCAtThePromptRunsItsTrap(t *testing.T) {
	term := newHome(t).Shell()
	term.Run("trap 'echo trapped$((1+1))' INT")
	term.Type("touch made\x03")
	harness.Contains(t, term.Prompt(), "trapped2")
	term.Check("echo $?; ls", "130\n")
}

func TestReadWithTheEditorHidesWhatSttyHides(t *testing.T) {
	term := newHome(t).Start(harness.Copsh, "-c", `stty -echo; read -e -p 'Password: ' x; echo "${#x} letters"`)
	term.Expect("Password:")
	term.Type("hunter\r")
	term.Expect("6 letters")
	harness.Lacks(t, term.Raw(), "hunter")
}

func TestSttysKeyInterrupts(t *testing.T) {
	term := newHome(t).Shell()
	term.Run("stty intr ^G")
	term.Type("touch made\a")
	term.Prompt()
	term.Check("echo $?; ls", "130\n")
}

func TestATrapPrintsAboveTheLine(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	term.Run("trap 'echo trapped$((1+1))' USR1; echo $$ >pid")
	term.Type(": half")
	term.Expect(": half")
	h.Prepare("kill -USR1 $(cat pid)")
	term.Until("the line is back", func() bool { return strings.Contains(term.Screen(), "\ntrapped2\nready2> : half") })
}

func TestFunctionsOfEarlierReleases(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", bindToCtrlX("emacs", "autosuggest-toggle", "infer-next-history", "save-line"))
	term := h.Shell()
	harness.Contains(t, term.Run("bind -l"), "autosuggest-disable\n", "autosuggest-enable\n", "history-source-next\n",
		"history-source-prev\n", "vi-registers-complete\n", "vi-select-surround\n")
	term.Run("echo first")
	term.Run("echo second")
	term.Check(keymap.Decode(`echo first\C-x1`), "second\n")

	term.Run(keymap.Decode(`touch saved\C-x2`))
	harness.Contains(t, term.Run("history"), "touch saved\n")
	harness.Equal(t, "the saved line ran", h.Exists("saved"), false)

	term.Type("echo s")
	term.Expect("echo second")
	term.Type(keymap.Decode(`\C-x0`))
	term.Until("the suggestion goes", func() bool {
		return strings.HasSuffix(strings.TrimSpace(term.Screen()), "echo s")
	})
}

func TestTheActiveRegionIsShownUntilTheNextKey(t *testing.T) {
	h := newHome(t)
	h.Write(".inputrc", "set enable-active-region on\nset active-region-start-color \"\\e[45m\"\n")
	term := h.Shell()
	term.Type("echo " + bracketed("pasted"))
	term.Expect("echo pasted")
	harness.Contains(t, term.Raw(), "\x1b[45mpasted")
	start := len(term.Raw())
	term.Type("!")
	term.Expect("pasted!")
	harness.Contains(t, term.Raw()[start:], "pasted!")
	harness.Lacks(t, term.Raw()[start:], "\x1b[45m")
}

func TestHorizontalScrollModeKeepsOneRow(t *testing.T) {
	h := newHome(t)
	h.Write(".inputrc", "set horizontal-scroll-mode on\n")
	term := h.Shell()
	words := strings.Repeat("word ", 100)
	term.Type("echo " + words + "end")
	term.Expect("<", "word end")
	harness.Lacks(t, term.Screen(), "ready1>")
	term.Type("\x01")
	term.Expect("ready1> echo word")
	harness.Lacks(t, term.Screen(), "word end")
	term.Run("\x05 >out")
	harness.Equal(t, "the output", h.Read("out"), words+"end\n")
}
