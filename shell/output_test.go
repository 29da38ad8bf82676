package shell_test

import (
	"strconv"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestOutputWorksWhereverItIsTyped(t *testing.T) {
	h := newHome(t)
	h.Stub("build", `printf '\033[31mred\033[0m\n'; echo "error in $MY_TOKEN" >&2`)
	h.Write("script", "copsh output")
	h.Setenv("MY_TOKEN=hunter22")
	term := h.Shell()
	const printed = "red\nerror in hunter22\n"
	term.Check("build", printed)

	for _, line := range []string{
		"copsh output",
		"copsh output 1 | cat",
		`echo "$(copsh output)"`,
		"copsh output >output; cat output",
		"(trap : USR1; copsh output); rm output",
		"cat <(copsh output)",
		"command copsh output",
		"env -i $(type -P copsh) output",
		"sh script",
		"copsh script",
		"copsh -c 'copsh output'",
	} {
		term.Check(line, printed)
	}
	term.Check("copsh output | grep red", "red\n")
	term.Check("copsh output | grep error", "error in hunter22\n")
	harness.Equal(t, "runs of build", h.Read("build.log"), "\n")
}

func TestAScriptNamedOutputOrMCPStillRuns(t *testing.T) {
	h := newHome(t)
	h.Write("output", "echo ran $0")
	h.Write("mcp", "echo ran $0")
	harness.Equal(t, "output", h.Run("", harness.Copsh, "output").Stdout, "ran output\n")
	harness.Equal(t, "in a script", h.Run("", harness.Copsh, "-c", "copsh output").Stdout, "ran output\n")
	harness.Equal(t, "mcp", h.Prepare("copsh mcp </dev/null; echo | copsh mcp x | cat"), "ran mcp\nran mcp\n")
	const ping = `echo '{"jsonrpc":"2.0","id":1,"method":"ping"}' | copsh mcp | cat`
	harness.Contains(t, h.Prepare(ping), `"result"`)
	h.Write("output", "#!/bin/sh\necho ran $0")
	h.Shell().Check("copsh output", "ran output\n")
}

func TestOutputInAJobCountsFromTheJobsOwnLine(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	term.Run("mkfifo go")
	term.Run("echo wanted")
	term.Run("{ read <go; copsh output >saved; } &")
	term.Run("echo later")
	term.Run("echo >go; wait")
	harness.Equal(t, "the file", h.Read("saved"), "wanted\n")
}

func TestOutputCountsBack(t *testing.T) {
	h := newHome(t)
	h.Setenv("HISTCONTROL=ignorespace")
	term := h.Shell()
	check := func(operands, want string) {
		t.Helper()
		harness.Contains(t, term.Run("copsh output "+operands+"; echo status $?"), want)
	}
	check("", "no line has run in this shell yet\nstatus 1")
	term.Run("echo one")
	term.Run("true")
	term.Check("copsh output", "")
	term.Run(" echo private")
	check("", "that line was private, so its output was not kept\nstatus 1")
	check("4", "there is no line 4: only 3 are kept\nstatus 1")
	for _, bad := range []string{"0", "-1", "x", "''"} {
		check(bad, "N must be a number from 1 up")
	}
	check("1 2", "usage: copsh output [N]\nstatus 2")
	term.Check("copsh output 3", "one\n")

	term.Run("echo gone")
	term.Run("history -d -2")
	check("2", "that line was deleted from the history")
}

func TestOutputOfAFixIsTheLast(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	term.Type("mkdir -v a/b\r")
	term.Choose("mkdir -p")
	term.Prompt()
	harness.Contains(t, term.Run("copsh output"), "created directory")
	harness.Contains(t, term.Run("copsh output 2"), "cannot create directory")
}

func TestOutputComesFromTheInnermostShell(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	term.Run("echo outer")
	term.Run("prompts=2 copsh")
	term.Run("echo inner")
	term.Check("env copsh output", "inner\n")
	term.Run("prompts=$prompts exec copsh")
	term.Run("echo replaced")
	term.Check("env copsh output", "replaced\n")
}

func TestOutputSaysWhenTheMiddleIsGone(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	term := h.Shell()
	// The rows overwrite each other, which is quicker to draw.
	term.Run(`echo start; yes $'progress\r' | head -200000 | tr -d '\n'; echo; echo end`)
	harness.Contains(t, term.Run("env copsh output >saved"), "the middle of this output was dropped")
	saved := h.Read("saved")
	harness.Equal(t, "its ends", strings.HasPrefix(saved, "start\n") && strings.HasSuffix(saved, "end\n"), true)
	harness.Contains(t, saved, "bytes are left out")
}

func TestOutputNeedsAShellThatCaptures(t *testing.T) {
	h := newHome(t)
	harness.Need(t, "setsid")
	term := h.Shell()
	term.Run("echo seen")
	const noShell = "not started from an interactive copsh"
	harness.Contains(t, term.Run("setsid -w copsh output || :"), noShell)
	result := h.Run("", harness.Copsh, "output")
	harness.Contains(t, result.Stderr, noShell)
	harness.Equal(t, "status", result.Status, 1)

	h.Setenv("COPSH_CAPTURE=false")
	term = h.Shell()
	term.Run("echo unseen")
	harness.Contains(t, term.Run("copsh output || :"), "does not capture output")
}

func TestAReprintOfSecretsIsNotStored(t *testing.T) {
	h := newHome(t)
	h.Setenv("ORDINARY=unguessable")
	h.Write("fail", "cat; copsh output $1; echo 'error: failed' >&2; exit 3")
	term := h.Shell()
	term.Run("env | grep ORD")
	for number, line := range []string{"copsh output | sh fail 9", "sh fail </dev/null"} {
		term.Type(line + "\r")
		harness.Contains(t, term.Dismiss(), "unguessable")
		stored := h.Run("", harness.Copsh, "errors", "show", strconv.Itoa(number+1)).Stdout
		harness.Contains(t, stored, "sh fail", "withheld")
		harness.Lacks(t, stored, "unguessable")
	}
}

func TestLookingForSecretsLeavesComputedVariablesAlone(t *testing.T) {
	term := newHome(t).Shell()
	want := term.Run("RANDOM=1; echo $RANDOM")
	term.Run("RANDOM=1")
	term.Check("/bin/sh -c :; echo $RANDOM", want)
}

func TestOnlyAnInteractiveShellListens(t *testing.T) {
	harness.Need(t, "/proc/self/fd")
	h := newHome(t)
	const count = `ls /tmp/copsh-$UID 2>/dev/null | grep -c -- "-$$-" || :`
	harness.Equal(t, "sockets of -c", h.Run("", harness.Copsh, "-c", count).Stdout, "0\n")

	term := h.Shell()
	term.Check(count, "1\n")
	term.Check("ls -l /proc/self/fd | grep -c socket || :", "0\n")
	term.Run("exec 3>a 4>a 5>a 6>a 7>a 8>a 9>a 32>a 33>a 34>a 35>a 36>a 37>a 38>a; echo kept")
	term.Check("env copsh output", "kept\n")
	pid := strings.TrimSpace(term.Run("echo $$"))
	term.Type("exit\r")
	term.Wait()
	harness.Lacks(t, h.Prepare("ls /tmp/copsh-$(id -u)"), "-"+pid+"-")
}
