package shell_test

import (
	"strings"
	"syscall"
	"testing"

	"copsh/internal/dev/harness"
)

// stop runs a line until it has printed "started", and presses Ctrl-Z.
func stop(term *harness.Terminal, line string) (shown string) {
	term.Type(line + "\r")
	term.Expect("\nstarted\n")
	term.Type("\x1a")
	return term.Prompt()
}

// awaitForeground waits until the terminal belongs to a job, as a second process sees it.
func awaitForeground(h *harness.Home, term *harness.Terminal, pid string) {
	term.Until("the job to go on", func() bool {
		state := h.Prepare("ps -o stat= -p " + strings.TrimSpace(pid))
		return strings.Contains(state, "+") && !strings.Contains(state, "T")
	})
}

func TestStoppingAndResuming(t *testing.T) {
	harness.Need(t, "ps")
	h := newHome(t)
	term := h.Shell()
	for _, line := range []string{
		"sh -c 'echo started; exec sleep 600' | cat",
		"{ echo started; while :; do :; done; } | cat",
		"sh -c 'echo started; exec sleep 600' | while read -r x; do echo $x; done",
	} {
		harness.Contains(t, stop(term, line), "[1]+  Stopped")
		term.Check("echo $?", "148\n")
		harness.Equal(t, "jobs", strings.Count(term.Run("jobs"), "Stopped"), 1)
		harness.Contains(t, term.Run("bg; jobs"), "Running")
		pid := term.Run("jobs -p")
		term.Type("fg\r")
		awaitForeground(h, term, pid)
		term.Type("\x03")
		term.Prompt()
		term.Check("echo $?; wait; jobs", "130\n")
	}
}

func TestNoticesKillWaitAndDisown(t *testing.T) {
	term := newHome(t).Shell()
	harness.Contains(t, term.Run("(read -t 0.05 </dev/zero; exit 3) &"), "[1] ")
	shown := ""
	term.Until("the notice", func() bool { shown += term.Run(":"); return strings.Contains(shown, "[1]+  Exit 3") })
	term.Run("sleep 600 &")
	harness.Contains(t, term.Run("kill %1; wait %1; echo status $?"), "status 143\n")
	term.Run("sleep 600 &")
	term.Check("disown; jobs; kill $!", "")
}

func TestExitWarnsOfJobs(t *testing.T) {
	term := newHome(t).Shell()
	term.Run("shopt -s checkjobs; sleep 600 &")
	harness.Contains(t, term.Run("exit"), "There are running jobs.")
	term.Run("kill %1; wait")
	stop(term, "sh -c 'echo started; exec sleep 600'")
	harness.Contains(t, term.Run("exit"), "There are stopped jobs.")
	term.Type("exit 4\r")
	harness.Equal(t, "status", term.Wait(), 4)
}

func TestAHangupReachesJobs(t *testing.T) {
	h := newHome(t)
	h.Stub("job", `trap 'touch hung-$1; exit' HUP; sleep 600 & touch up-$1; echo started; wait`)
	term := h.Shell()
	stop(term, "job stopped")
	term.Run("while :; do job looping; done >/dev/null 2>&1 | cat &")
	term.Until("the job", func() bool { return h.Exists("up-looping") })
	if err := term.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	harness.Equal(t, "status", term.Wait(), 129)
	term.Until("both jobs to end", func() bool { return h.Exists("hung-stopped") && h.Exists("hung-looping") })
}

func TestClosingTheTerminalEndsTheShell(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "tmux")
	const tmux = "tmux -f /dev/null -S tmux.socket "
	for name, line := range map[string]string{
		"with its jobs":          "~/.stubs/job &",
		"that ignores a hang-up": "trap '' HUP; trap '>ended' EXIT; >up",
	} {
		for _, capture := range []string{"true", "false"} {
			t.Run(name+", capture "+capture, func(t *testing.T) {
				h := newHome(t)
				h.Setenv("SHELL="+harness.Copsh, "COPSH_CAPTURE="+capture)
				h.Stub("job", `trap 'touch ended; exit' HUP; sleep 600 & touch up; wait`)
				term := h.Start("/bin/sh", "-c", tmux+"new-session")
				t.Cleanup(func() { h.Prepare(tmux + "kill-server || true") })
				term.Expect("[0]")
				term.Type(line + "\r")
				term.Until("the line to run", func() bool { return h.Exists("up") })
				h.Prepare(tmux + "kill-server")
				term.Until("the end", func() bool { return h.Exists("ended") })
			})
		}
	}
}

func TestModesAreRestoredAfterACrash(t *testing.T) {
	h := newHome(t)
	h.Setenv("COPSH_ASSIST=false")
	term := h.Shell()
	modes := term.Run("stty -g")
	term.Run("sh -c 'stty raw -echo; kill -9 $$'")
	term.Check("stty -g", modes)
	term.Run("stty -ixon")
	harness.Contains(t, term.Run("stty -a"), "-ixon")
}

func TestSuspend(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "bash")
	for _, capture := range []string{"true", "false"} {
		t.Run("capture "+capture, func(t *testing.T) {
			term := newHome(t).Start("bash", "--norc")
			term.Prompt()
			term.Run("prompts=100 COPSH_CAPTURE=" + capture + " copsh")
			term.Type("suspend; echo back in $COPSH_VERSION\r")
			term.Expect("Stopped", "ready2>")
			term.Type("fg\r")
			harness.Contains(t, term.Prompt(), "\nback in 0")
			term.Check("echo edited\x17typed", "typed\n")
		})
	}
	t.Run("login", func(t *testing.T) {
		h := newHome(t)
		h.Write(".profile", "PS1='ready$((++prompts))> '")
		harness.Contains(t, h.Shell("-l").Run("suspend || :"), "cannot suspend a login shell")
	})
}
