package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// nestedFunctions call one another, as a library's do, so their pipelines run inside the shell's process.
const nestedFunctions = `slow() { sh -c 'echo started; exec sleep 600'; echo after; }
busy() { echo started; while :; do :; done; }
pass() { cat; :; }; a() { slow | pass; }; b() { busy | pass; }; c() { (slow); }
`

func TestAPipelineOfFunctionsStartsNoShell(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", `kind() { sh -c 'grep -c COPSH_SUBSHELL /proc/$PPID/environ'; :; }; f() { : | kind; }`)
	term := h.Shell()
	term.Check("f; echo $(: | kind); for i in 1; do : | kind; done", "0\n0\n0\n")
	// One that is typed by itself is a process, so that it can be disowned.
	term.Check(": | kind", "1\n")
}

func TestAPipelineOfFunctionsIsAJob(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "ps")
	h := newHome(t)
	h.Write(".bashrc", nestedFunctions)
	term := h.Shell()
	for _, line := range []string{"a", "b", "c"} {
		harness.Contains(t, stop(term, line), "[1]+  Stopped")
		term.Check("echo $?", "148\n")
		harness.Contains(t, term.Run("bg; jobs"), "Running")
		pid := term.Run("jobs -p")
		term.Type("fg\r")
		awaitForeground(h, term, pid)
		term.Type("\x03")
		harness.Lacks(t, term.Prompt(), "after")
		term.Check("echo $?; wait; jobs", "130\n")

		stop(term, line)
		term.Run("kill %1")
		term.Until("the job to end", func() bool { return term.Run("jobs") == "" })
	}
}

func TestCtrlCEndsTheLineAroundSubshells(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	h.Write(".bashrc", nestedFunctions)
	term := h.Shell()
	term.Resize(250, 24)
	for _, line := range []string{
		"while :; do a; done",
		"x=$(slow >&2)",
		"x=$(y=$(a >&2); : >went-on)",
		"x=$(b >&2)",
		"coproc cat; echo started; for i in {1..90000}; do echo line $i; done >&${COPROC[1]}",
		"mkfifo p; echo started; read x <p",
		"echo started; . ./p",
	} {
		term.Type(line + "; : >went-on\r")
		term.Expect("\nstarted\n")
		term.Type("\x03")
		term.Prompt()
		term.Check("echo $?", "130\n")
		harness.Equal(t, line, h.Exists("went-on"), false)
	}
}

func TestAStageThatReadsTheTerminalGetsItsKeys(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", `ask() { echo started; read -r x </dev/tty; echo "got $x"; }; f() { ask | cat; }
		program() { sh -c 'echo started; read x; echo "got $x"'; :; }; g() { program | cat; }`)
	term := h.Shell()
	for _, line := range []string{"f", "g"} {
		term.Type(line + "\r")
		term.Expect("\nstarted\n")
		term.Type("keys\r")
		harness.Contains(t, term.Prompt(), "got keys\n")
	}
}

func TestTheGuardReachesIntoStagesInsideTheProcess(t *testing.T) {
	harness.Slow(t)
	h := guarded(t)
	h.Write(".bashrc", `wipe() { rm -rf ~/; echo wiped; }; pass() { cat; :; }; f() { wipe | pass; }`)
	term := h.Shell()
	term.Resize(250, 24)
	for _, line := range []string{"f", "x=$(f)", "x=$(y=$(f); env true)", "read x < <(wipe)"} {
		term.Type(line + "; : >went-on\r")
		term.Expect("stopped before", "Type yes")
		term.Type("no\r")
		term.Prompt()
		harness.Equal(t, line, h.Read("destroyed"), "")
		harness.Equal(t, line, h.Exists("went-on"), false)
	}
	term.Type("f; echo went on\r")
	term.Expect("Type yes")
	term.Type("yes\r")
	harness.Contains(t, term.Prompt(), "wiped\nwent on\n")
	harness.Equal(t, "what ran", strings.Count(h.Read("destroyed"), "rm -rf"), 1)
}

func TestTheGuardRefusesInAStageThatHasBeenPutInTheBackground(t *testing.T) {
	harness.Slow(t)
	h := guarded(t)
	h.Prepare("mkfifo go")
	h.Write(".bashrc", `late() { sh -c 'echo started; read x <go'; rm -rf ~/; }; f() { late | cat; }`)
	term := h.Shell()
	term.Resize(250, 24)
	stop(term, "f")
	term.Type("bg; echo >go; wait\r")
	harness.Contains(t, term.Prompt(), "it needs a yes")
	harness.Equal(t, "what ran", h.Read("destroyed"), "")
}
