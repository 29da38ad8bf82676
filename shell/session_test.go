package shell_test

import (
	"strconv"
	"strings"
	"syscall"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/internal/sys"
)

func TestStartupFiles(t *testing.T) {
	h := newUsedHome(t)
	h.Write(".bashrc", "typeset -x TEAM=blue\nmkdri x\nexport LAST=1\nalias hi='echo hello'\n")
	h.Write(".config/copsh/rc", "LAST=$LAST,2\n")
	term := h.Shell()
	harness.Equal(t, "the start", term.Screen(), h.Dir+"/.bashrc: line 2: mkdri: command not found\nready1>\n")
	term.Check("hi $TEAM $LAST", "hello blue 1,2\n")
	term.Type("exit 3\r")
	harness.Equal(t, "status", term.Wait(), 3)
}

func TestErrorsLeaveThePrompt(t *testing.T) {
	harness.Slow(t)
	term := newHome(t).Shell()
	for line, message := range map[string]string{
		"if then":         "syntax error",
		"echo +(zz)":      "syntax error",
		"echo ${nope?}":   "nope: parameter not set",
		"echo $((1/0))":   "division by 0",
		"f() { f; }; f":   "maximum nesting level exceeded",
		"readonly r; r=1": "r: readonly variable",
	} {
		harness.Contains(t, term.Run(line), message)
		term.Check("echo alive", "alive\n")
	}
}

func TestCtrlCEndsTheCommandAndNeverTheShell(t *testing.T) {
	term := newHome(t).Shell()
	term.Run("go() { echo started; }")
	for _, line := range []string{
		"sh -c 'echo started; exec sleep 600'", "go; while :; do :; done", "go; read line",
		"go; while :; do sleep 1; done", "x=$(go >&2; while :; do :; done)", "(go; while :; do :; done)",
		"while :; do :; done | { go; cat; }",
	} {
		term.Type(line + "; echo went on\r")
		term.Expect("\nstarted\n")
		term.Type("\x03")
		harness.Lacks(t, term.Prompt(), "\nwent on", "✗")
		term.Check("echo $?", "130\n")
	}
	term.Type("go; read line\rhalf\x04")
	term.Expect("\nstarted\n")
	term.Type("more\x04")
	term.Expect("more")
	term.Type("\x03")
	term.Prompt()
	term.Type("echo never")
	term.Expect("never")
	term.Type("\x03")
	term.Prompt()
	term.Check("echo $?", "130\n")
}

func TestMultiLineInput(t *testing.T) {
	term := newHome(t).Shell()
	term.Type("for i in 1 2\rdo cat <<END\rrow $i\rEND\rdone\r")
	harness.Contains(t, term.Prompt(), "\nrow 1\nrow 2\n")
	term.Type("\x1b[A\r")
	harness.Contains(t, term.Prompt(), "\nrow 1\nrow 2\n")
}

func TestBrokenFilesLeaveAWorkingPrompt(t *testing.T) {
	harness.Slow(t)
	for _, c := range []struct{ file, content, message string }{
		{".config/copsh/config.yaml", "provider: [\n", "config.yaml"},
		{".config/copsh/config.yaml", "asist: false\n", "line 1: asist is not a setting"},
		{".local/state/copsh/copsh.db", strings.Repeat("not a database ", 100), "history is not being saved"},
		{".local", "a file in the way", "history is not being saved"},
		{".bashrc", "if then\n", ".bashrc: line 1: syntax error"},
	} {
		t.Run(c.file, func(t *testing.T) {
			h := newHome(t)
			h.Write(c.file, c.content)
			term := h.Shell()
			harness.Contains(t, term.Run("echo $((6 * 7))"), "42\n")
			harness.Contains(t, strings.ReplaceAll(term.Screen(), "\n", ""), strings.Fields(c.message)...)
			harness.Equal(t, "the file", h.Read(c.file), c.content)
		})
	}
}

func TestACrashLeavesAnotherShell(t *testing.T) {
	harness.Need(t, "bash")
	h := newHome(t)
	term := h.Shell()
	pid, err := strconv.Atoi(strings.TrimSpace(term.Run("echo $$")))
	if err != nil {
		t.Fatal(err)
	}
	if err := sys.Signal(pid, syscall.SIGSEGV); err != nil {
		t.Fatal(err)
	}
	term.Expect("the shell has crashed")
	term.Type("echo ${COPSH_VERSION-rescued} $((6 * 7)); exit\r")
	term.Expect("rescued 42")
}

func TestCtrlDAndTimeouts(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	term := h.Shell()
	term.Run("IGNOREEOF=1")
	term.Type("\x04")
	harness.Contains(t, term.Prompt(), `Use "exit"`)
	term.Type("\x04")
	harness.Equal(t, "status", term.Wait(), 0)
	term = h.Shell()
	term.Run("TMOUT=1")
	term.Wait()
	harness.Contains(t, term.Screen(), "auto-logout")
}

func TestAPanicCostsOnlyItsLine(t *testing.T) {
	term := newHome(t).Shell()
	term.Run("f() { local x=inner; go-wrong; }; x=outer")
	for _, line := range []string{"f >/dev/null", "(f)", ": $(f | cat)", "PROMPT_COMMAND='unset PROMPT_COMMAND; f'"} {
		harness.Contains(t, term.Run(line+" || :"), "internal error")
		term.Check("echo $x", "outer\n")
	}
}
