package shell_test

import (
	"strconv"
	"testing"

	"copsh/internal/harness"
)

func TestVim(t *testing.T) {
	harness.Need(t, "vim")
	h := newHome(t)
	term := h.Shell()
	term.Type("vim -u NONE -i NONE notes\r")
	term.Expect("\n~\n")
	term.Type("iwritten in vim\x1b:wq\r")
	term.Prompt()
	harness.Equal(t, "the file", h.Read("notes"), "written in vim\n")
}

func TestLess(t *testing.T) {
	harness.Need(t, "less")
	term := newHome(t).Shell()
	term.Type("seq 500 | less\r")
	term.Expect("\n23\n:")
	term.Type("G")
	term.Expect("500\n(END)")
	term.Type("q")
	term.Prompt()
	term.Check("echo $?", "0\n")
}

func TestPython(t *testing.T) {
	harness.Need(t, "python3")
	term := newHome(t).Shell()
	term.Type("python3 -q\r")
	term.Expect(">>>")
	term.Type("import time; print(6 * 7); time.sleep(600)\r")
	term.Expect("\n42\n")
	term.Type("\x03")
	term.Expect("KeyboardInterrupt\n>>>")
	term.Type("exit()\r")
	term.Prompt()
	term.Check("echo $?", "0\n")
}

func TestResizesReachAProgram(t *testing.T) {
	h := newHome(t)
	h.Stub("watcher", `[ -t 0 ] && [ -t 1 ] && [ -t 2 ] || exit
stty raw -echo opost; trap 'stty size' WINCH; echo watching
until [ "$key" = k ]; do key=$(timeout --foreground 0.05 head -c 1); done; stty sane; echo got $key`)
	harness.Need(t, "timeout")
	term := h.Shell()
	term.Type("watcher\r")
	term.Expect("watching")
	for i := 1; i <= 30; i++ {
		term.Resize(100+i, 24+i)
	}
	term.Expect("54 130")
	term.Type("k")
	harness.Contains(t, term.Prompt(), "got k")
}

func TestKeysAfterEnterAreTheCommands(t *testing.T) {
	term := newHome(t).Shell()
	term.Type("read word; echo \"got $word\"\rahead\n")
	harness.Contains(t, term.Prompt(), "got ahead\n")
}

func TestRulesCopeWithoutCapture(t *testing.T) {
	h := newHome(t)
	h.Write(".config/copsh/config.yaml", "capture: false\n")
	term := h.Shell()
	term.Check("echo $$", strconv.Itoa(term.Cmd.Process.Pid)+"\n")
	term.Type("mkdir a/b/c\r")
	term.Expect("1  mkdir -p a/b/c")
}
