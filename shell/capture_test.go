package shell_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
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
stty min 0 time 1; until [ "$key" = k ]; do key=$(head -c 1); done; stty sane; echo got $key`)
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

func TestKeysDoNotOvertakeAResize(t *testing.T) {
	term := newHome(t).Shell()
	for columns := 100; columns < 300; columns++ {
		term.Resize(columns, 24)
		term.Check("stty size", "24 "+strconv.Itoa(columns)+"\n")
	}
}

func TestASizeSetWithSttyLastsUntilTheWindowChanges(t *testing.T) {
	harness.Need(t, "pgrep", "/proc/self/cwd")
	h := newHome(t)
	term := h.Shell()
	term.Run("stty rows 20 cols 70")
	// The relay looks at the size when a namesake starts or ends, and for each key.
	term.Type("head -n 1\r")
	namesakeOf(h, term, "head")
	term.Run("line")
	term.Check("stty size", "20 70\n")
	term.Resize(90, 30)
	term.Check("stty size", "30 90\n")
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

func TestTop(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "top")
	term := newHome(t).Shell()
	term.Type("top\r")
	term.Until("top", func() bool { return strings.Contains(term.Screen(), "PID") })
	term.Resize(120, 30)
	term.Type("q")
	term.Until("the prompt", func() bool { return strings.Contains(term.Screen(), "ready2>") })
	term.Prompt()
	term.Check("echo $? $COLUMNS $LINES", "0 120 30\n")
}

func TestCursesAndPasswords(t *testing.T) {
	harness.Need(t, "python3")
	h := newHome(t)
	h.Write("ask.py", `import curses, getpass
key = curses.wrapper(lambda screen: (screen.addstr(3, 3, "press a key"), screen.getkey())[1])
print(key, len(getpass.getpass("Password: ")))`)
	term := h.Shell()
	term.Type("python3 ask.py\r")
	term.Expect("press a key")
	term.Type("\x1bOA")
	term.Expect("Password:")
	term.Type("plum-4471\r")
	harness.Contains(t, term.Prompt(), "KEY_UP 9\n")
	harness.Lacks(t, term.Raw(), "plum")
}

func TestNestedShellsControlTheirJobs(t *testing.T) {
	harness.Need(t, "bash")
	term := newHome(t).Shell()
	for i, shell := range []string{"bash --norc", "copsh"} {
		term.Run(fmt.Sprintf("prompts=%d PS1='ready$((++prompts))> ' %s", 100*(i+1), shell))
		stop(term, "sh -c 'echo started; exec sleep 600'")
		term.Run("kill -9 %1; wait")
		term.Type("exec sh -c 'echo left'\r")
		term.Expect("\nleft\nready")
		term.Run(fmt.Sprint("prompts=", 100*(i+1)+50))
	}
}

func TestKeysTypedDuringACommandAreKept(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	term.Type("echo started; until [ -e go ]; do sleep 0.01; done\r")
	term.Expect("\nstarted\n")
	term.Type("echo typed $((6 * 7))\recho half")
	term.Expect("echo half")
	h.Write("go", "")
	term.Expect("\ntyped 42\nready3> echo half")
}

func TestChildrenInheritWhatTheyDoFromBash(t *testing.T) {
	harness.NeedBash(t)
	harness.Need(t, "/proc/self/status")
	h := newHome(t)
	var shown []string
	for _, shell := range []string{"bash --norc", "copsh"} {
		term := h.Start("/bin/sh", "-c", "trap '' HUP; umask 027; exec 7</dev/null; exec "+shell)
		term.Prompt()
		term.Run("exec 8>/dev/null; trap '' USR1")
		shown = append(shown, term.Run("grep -E 'Umask|SigIgn|SigBlk' /proc/self/status; ls /proc/self/fd; ulimit -n"))
		term.Type("exit\r")
		term.Wait()
	}
	harness.Equal(t, "the child's state", shown[1], shown[0])
}
