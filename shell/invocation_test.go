package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestCommandLine(t *testing.T) {
	h := newHome(t)
	h.Write("script.sh", "echo \"$0 $# $1\"\nexit 7\n")
	h.Write("broken.sh", "echo first\nif then\n")
	h.Write("help", "echo a script\n")
	for _, c := range []struct {
		args, stdin, stdout, complaint string
		status                         int
	}{
		{args: "--noprofile,-lc,echo k", stdout: "k\n"},
		{args: "-c,echo $0 $1,name,one", stdout: "name one\n"},
		{args: "-ec,false; echo no", status: 1},
		{args: "-o,pipefail,-c,false | true", status: 1},
		{args: "-O,nullglob,-c,echo none*", stdout: "\n"},
		{args: "-c,-u,echo $unset", complaint: "unset: unbound variable", status: 127},
		{args: "script.sh,a b", stdout: "script.sh 1 a b\n", status: 7},
		{args: "-s,p,q", stdin: "echo $2", stdout: "q\n"},
		{args: "-", stdin: "read line\nfor the command\necho $line\n", stdout: "for the command\n"},
		{args: "-n,script.sh"},
		{args: "help", stdout: "a script\n"},
		{args: "--nope", complaint: "--nope: invalid option", status: 2},
		{args: "-z", complaint: "-z: invalid option", status: 2},
		{args: "-c", complaint: "-c: option requires an argument", status: 2},
		{args: "-o,nope", complaint: "nope: invalid option name", status: 2},
		{args: "absent.sh", complaint: "absent.sh: No such file or directory", status: 127},
		{args: "/", complaint: "/: Is a directory", status: 126},
		{args: "broken.sh", stdout: "first\n", complaint: "broken.sh: line 2: syntax error", status: 2},
		{args: "-c,mkdri x", complaint: "mkdri: command not found (did you mean mkdir?)", status: 127},
	} {
		r := h.Run(c.stdin, harness.Copsh, strings.Split(c.args, ",")...)
		isStderrRight := strings.Contains(r.Stderr, c.complaint) && (c.complaint != "" || r.Stderr == "")
		if r.Stdout != c.stdout || r.Status != c.status || !isStderrRight {
			t.Errorf("copsh %s: %v", c.args, r)
		}
	}
}

func TestScriptsOpenNeitherSettingsNorStore(t *testing.T) {
	h := newHome(t)
	h.Write(".config/copsh/config.yaml", "[")
	harness.Equal(t, "-c", h.Run("", harness.Copsh, "-c", "mkdir a/b 2>/dev/null"), harness.Result{Status: 1})
	harness.Equal(t, "a store exists", h.Exists(".local"), false)
}

func crate(t *testing.T) *harness.Home {
	h := newHome(t)
	h.AsRootIfOnlyRootHas("cargo", "bash")
	h.Write("Cargo.toml", "[package]\nname = \"demo\"\nversion = \"0.1.0\"\nedition = \"2021\"\n")
	h.Write("src/main.rs", "fn main() { println!(\"built\"); }\n")
	return h
}

func TestCargoOverAPipeIsAsInBash(t *testing.T) {
	harness.Slow(t)
	harness.NeedBash(t)
	h := crate(t)
	harness.Equal(t, "cargo build", h.Run("", harness.Copsh, "-c", "cargo build").Status, 0)
	harness.Equal(t, "the program", h.Prepare("target/debug/demo"), "built\n")
	h.Write("src/main.rs", "fn main() { missing() }\n")
	for _, line := range []string{"cargo build -q", "cargo biuld"} {
		harness.Equal(t, line, h.Run("", harness.Copsh, "-c", line), h.Run("", "bash", "-c", line))
	}
}

func TestCargoAtATerminalGetsHelp(t *testing.T) {
	harness.Slow(t)
	h := crate(t)
	term := h.Start("bash", "--norc")
	term.Prompt()
	term.Type("copsh -c 'cargo biuld'\r")
	term.Expect("1  cargo build", "Cancel")
	term.Type("1\r")
	term.Prompt()
	term.Check("echo $?; target/debug/demo", "0\nbuilt\n")

	term.Type("copsh -c 'cd / && cargo build'\r")
	term.Expect("⚠ there is no Cargo.toml", "Cancel")
	term.Type("\r")
	term.Prompt()
	term.Check("echo $?", "101\n")

	h.Write("script.sh", "copsh -c 'cargo biuld'; echo ended $?\n")
	for _, line := range []string{
		"bash script.sh", "copsh -c 'cargo biuld' | cat", "copsh --no-assist -c 'cargo biuld'",
	} {
		harness.Lacks(t, term.Run(line), "✗", "Cancel")
	}
}

func TestTheUsersShellIsPlainUnderDashC(t *testing.T) {
	h := newHome(t)
	h.Setenv("SHELL=" + harness.Copsh)
	term := h.Start(harness.Copsh, "-c", "mkdir a/b/c")
	harness.Equal(t, "status", term.Wait(), 1)
	harness.Lacks(t, term.Screen(), "✗")
}

func TestAssistWithoutATerminalAsksNothing(t *testing.T) {
	h := newHome(t)
	r := h.Run("1\n", harness.Copsh, "--assist", "-c", "mkdir a/b/c")
	harness.Contains(t, r.Stderr, "mkdir -p a/b/c")
	if r.Stdout != "" || r.Status != 1 || h.Exists("a") {
		t.Error(r)
	}
}
