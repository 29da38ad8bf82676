package shell_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/internal/sys"
)

// pane is a copsh in a tmux server of the test's own.
type pane struct {
	*harness.Terminal
	home *harness.Home
}

const tmuxCommand = "tmux -f /dev/null -S tmux.socket "

func startPane(t *testing.T, h *harness.Home) pane {
	harness.Need(t, "tmux", "ps", "/proc/self/cwd")
	h.Setenv("SHELL=" + harness.Copsh)
	term := h.Start("/bin/sh", "-c", tmuxCommand+"new-session")
	t.Cleanup(func() { h.Prepare(tmuxCommand + "kill-server") })
	term.Expect("[0]")
	return pane{term, h}
}

func (p pane) format(name string) string {
	return strings.TrimSpace(p.home.Prepare(tmuxCommand + "display -p '#{" + name + "}'"))
}

func (p pane) awaitFormat(name, want string) {
	p.Until(name+" to be "+want, func() bool { return p.format(name) == want })
}

func (p pane) awaitOnTerminal(name string, want bool) {
	p.Until(fmt.Sprint(name, " in ps -t to be ", want), func() bool {
		names := p.home.Prepare("ps -o comm= -t " + p.format("pane_tty"))
		return slices.Contains(strings.Fields(names), name) == want
	})
}

func TestTmuxSeesTheProgramAndItsDirectory(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	h.Prepare("mkdir -p one/two")
	p := startPane(t, h)
	p.Type("cd one\r")
	p.awaitFormat("pane_current_path", h.Dir+"/one")
	p.awaitFormat("pane_current_command", "copsh")

	p.Type("sh -c 'read key; cd two; read key; exec sleep 600'\r")
	p.awaitFormat("pane_current_command", "sh")
	p.Type("\r")
	p.awaitFormat("pane_current_path", h.Dir+"/one/two")
	p.Type("\r")
	p.awaitFormat("pane_current_command", "sleep")
	p.awaitOnTerminal("sleep", true)

	p.Type("\x1a")
	p.awaitFormat("pane_current_command", "copsh")
	p.awaitFormat("pane_current_path", h.Dir+"/one")
	p.awaitOnTerminal("sleep", false)
	p.Type("fg\r")
	p.awaitFormat("pane_current_command", "sleep")
}

func TestTheRelayLeadsTheForegroundBelowAnotherProgram(t *testing.T) {
	harness.Need(t, "ps")
	h := newHome(t)
	term := h.Start("/bin/sh", "-c", `copsh; echo back; read line; echo "got $line"`)
	term.Prompt()
	foreground := h.Prepare("ps -o tpgid= -p " + strconv.Itoa(term.Cmd.Process.Pid))
	harness.Equal(t, "the leader", h.Prepare("ps -o comm= -p "+strings.TrimSpace(foreground)), "copsh\n")

	term.Type("exit\r")
	term.Expect("back\n")
	term.Type("keys\r")
	term.Expect("got keys")
}

func TestPsNamesAnEditorBelowTheJobsLeader(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "vim")
	p := startPane(t, newHome(t))
	p.Type("sh -c 'vim -u NONE -i NONE; :'\r")
	p.awaitOnTerminal("vim", true)
	p.awaitFormat("pane_current_command", "sh")
	p.Type(":q\r")
	p.awaitOnTerminal("vim", false)
}

// namesakeOf waits for the process that bears a name on the outer terminal, and returns its pid.
func namesakeOf(h *harness.Home, term *harness.Terminal, name string) (pid int) {
	term.Until("a namesake for "+name, func() bool {
		found := h.Run("", "pgrep", "-x", "-P", strconv.Itoa(term.Cmd.Process.Pid), name)
		pid, _ = strconv.Atoi(strings.TrimSpace(found.Stdout))
		return pid > 0 && strings.Contains(h.Run("", "ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Stdout, "+")
	})
	return pid
}

func TestKillingByAProgramsNameSparesTheTerminal(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "pgrep", "/proc/self/cwd")
	h := newHome(t)
	term := h.Shell()
	for _, sig := range []syscall.Signal{syscall.SIGKILL, syscall.SIGQUIT, syscall.SIGSTOP} {
		term.Type("head -n 1\r")
		if err := sys.Signal(namesakeOf(h, term, "head"), sig); err != nil {
			t.Fatal(err)
		}
		term.Check("still read", "still read\nstill read\n")
	}
}

func TestResizesPassANamesake(t *testing.T) {
	harness.Need(t, "pgrep", "/proc/self/cwd")
	h := newHome(t)
	term := h.Shell()
	term.Type("sh -c 'trap \"stty size\" WINCH; while :; do sleep 0.05; done'\r")
	namesakeOf(h, term, "sh")
	term.Resize(111, 33)
	term.Expect("33 111")
}

// needKeyReturn skips a test where the kernel does not let keys be put back into a terminal.
func needKeyReturn(t *testing.T) {
	setting, _ := os.ReadFile("/proc/sys/dev/tty/legacy_tiocsti")
	if string(setting) == "0\n" {
		t.Skip("dev.tty.legacy_tiocsti is off")
	}
}

func TestKeysThatNothingReadGoToTheOuterShell(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "bash")
	const wait = "echo started; until [ -e go ]; do sleep 0.01; done"
	for _, outer := range []string{"bash", "copsh"} {
		for name, start := range map[string]string{
			"a command":   "copsh -c '" + wait + "'\r",
			"a last line": "PS1='inner> ' copsh\r" + wait + "; exit\r",
		} {
			t.Run(name+" in "+outer, func(t *testing.T) {
				h := newHome(t)
				needKeyReturn(t)
				term := h.Start("/bin/sh", "-c", "exec "+outer+" --norc")
				term.Prompt()
				term.Type(start)
				term.Expect("\nstarted\n")
				term.Type("echo typed $((6 * 7))\recho half")
				term.Expect("echo half")
				h.Write("go", "")
				term.Expect("\ntyped 42\nready3> echo half")
				term.Type(" done\r")
				term.Expect("\nhalf done\n")
			})
		}
	}
}

func TestKeysTypedBeforeAMenuGoToTheOuterShell(t *testing.T) {
	harness.Need(t, "bash")
	h := newHome(t)
	needKeyReturn(t)
	term := h.Start("bash", "--norc")
	term.Prompt()
	term.Type("copsh -c 'echo started; until [ -e go ]; do sleep 0.01; done; mkdir a/b'\r")
	term.Expect("\nstarted\n")
	term.Type("echo typed $((6 * 7))\r")
	term.Expect("7))\n")
	h.Write("go", "")
	// The keys dismiss the menu as soon as it is drawn.
	term.Expect("1  mkdir -p a/b", "\ntyped 42\nready3>")
}

func TestExecAndNestingAddNoRelay(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	term := h.Shell()
	terminal := term.Run("tty")
	for i := 1; i <= 5; i++ {
		term.Run(fmt.Sprintf("prompts=%d PS1=$PS1 exec copsh", 100*i))
	}
	term.Check("echo $PPID", strconv.Itoa(term.Cmd.Process.Pid)+"\n")
	term.Run("prompts=1000 PS1=$PS1 copsh")
	term.Check("tty", terminal)

	term.Run("sh -c 'echo a line of an earlier command'")
	term.Type("sh -c 'echo only on the $0; exit 1' screen\r")
	term.Dismiss()
	harness.Contains(t, term.Run("copsh errors show 1"), "only on the screen")
	harness.Lacks(t, term.Run("copsh errors show 1"), "earlier command")
}

func TestACrashAfterExecLeavesAnotherShell(t *testing.T) {
	harness.Need(t, "bash")
	term := newHome(t).Shell()
	term.Run("prompts=100 PS1=$PS1 exec copsh")
	pid, _ := strconv.Atoi(strings.TrimSpace(term.Run("echo $$")))
	if err := sys.Signal(pid, syscall.SIGSEGV); err != nil {
		t.Fatal(err)
	}
	term.Expect("the shell has crashed")
	term.Type("echo ${COPSH_VERSION-rescued} $((6 * 7)); exit\r")
	term.Expect("rescued 42")
}

func TestJobsOutliveANestedShell(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "bash", "/proc/self/cwd")
	for _, outer := range []string{"bash", "copsh"} {
		for name, start := range map[string]string{
			"disowned":    "PS1='inner> ' copsh\rsh -e job & disown; exit\r",
			"of a script": "copsh -c 'sh starter; true'\r",
		} {
			t.Run(name+" in "+outer, func(t *testing.T) {
				h := newHome(t)
				h.Write("job", "until [ -e go ]; do sleep 0.01; done; echo late; touch ok")
				h.Write("starter", "sh -e job &")
				term := h.Start("/bin/sh", "-c", "exec "+outer+" --norc")
				term.Prompt()
				term.Type(start)
				term.Prompt()
				h.Write("go", "")
				term.Expect("late\n")
				term.Until("the job's file", func() bool { return h.Exists("ok") })
			})
		}
	}
}

func TestMoreKeysThanFitAreDroppedWithANotice(t *testing.T) {
	harness.Need(t, "bash", "/proc/self/cwd")
	h := newHome(t)
	term := h.Start("bash", "--norc")
	term.Prompt()
	term.Type("copsh -c 'stty -echo; echo started; until [ -e go ]; do sleep 0.01; done'\r")
	term.Expect("\nstarted\n")
	term.Type(strings.Repeat("touch typed-ahead\r", 400))
	h.Write("go", "")
	harness.Contains(t, term.Prompt(), "could not be passed on")
	term.Check("ls typed* 2>/dev/null", "")
}

func TestOnlyTheTerminalsOwnSessionSharesItsRelay(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "python3", "/proc/self/cwd")
	h := newHome(t)
	h.Write("ask.py", `import os, socket, sys
if sys.argv[1] == "apart" and (os.fork() or os.setsid()):
    os.wait()
    sys.exit()
tty = os.fstat(1)
relay = socket.socket(socket.AF_UNIX)
relay.connect("\0copsh-relay2-%d-%x-%x" % (os.geteuid(), tty.st_dev, tty.st_rdev))
try:
    relay.send(b"\2")
    print(list(relay.recv(100)) or "refused")
except OSError:
    print("refused")`)
	term := h.Shell()
	term.Check("python3 ask.py apart", "refused\n")
	term.Check("sh -c 'echo earlier; python3 ask.py within'", "earlier\n[0, 0, 0, 0]\n")
}

// On a busy machine a new shell keeps the name exe for a while. Here it takes that name again, and waits.
func TestAShellThatHasNoNameYetGetsNoNamesake(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "ps", "pgrep", "/proc/self/comm")
	h := newHome(t)
	h.Prepare(`cp "$(command -v cat)" exe`)
	term := h.Shell()
	relay := strconv.Itoa(term.Cmd.Process.Pid)
	term.Check("printf exe >/proc/$$/comm; read -t 0.5; ps -o comm= --ppid "+relay+" >names", "")
	harness.Equal(t, "the relay's children", h.Read("names"), "exe\n")

	// Another program of that name is shown as any other is.
	term.Check("printf copsh >/proc/$$/comm", "")
	term.Type("./exe\r")
	namesakeOf(h, term, "exe")
}
