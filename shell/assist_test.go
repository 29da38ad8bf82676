package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestPreflightWarnsAndThenRuns(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "npm")
	h := newHome(t)
	h.Write("package.json", `{"scripts": {"build": "echo $((6 * 7))"}, "dependencies": {"left-pad": "1"}}`)
	term := h.Shell()
	term.Check("npm -s run build >out", "⚠ node_modules is missing · run npm install\n")
	harness.Equal(t, "the redirected output", h.Read("out"), "42\n")
	term.Check("copsh -c 'npm -s run build' </dev/null", "42\n")
	term.Check("npm -s run build", "42\n")
	term.Check("echo >>package.json; COPSH_PLUGINS=git; npm -s run build; unset COPSH_PLUGINS", "42\n")
	term.Check("npm -s run build", "⚠ node_modules is missing · run npm install\n42\n")
	term.Check("mkdir node_modules; npm -s run build", "42\n")
}

func TestATypoIsCorrectedWhereItStands(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	term.Type("echo x >>count && mkdri made && echo went on\r")
	term.Expect("Run mkdir made? [Y/n/e]")
	term.Type("\r")
	harness.Contains(t, term.Prompt(), "\nwent on\n")
	harness.Equal(t, "count", h.Read("count"), "x\n")
	harness.Equal(t, "made", h.Exists("made"), true)

	term.Type("mkdri declined\r")
	term.Expect("[Y/n/e]")
	term.Type("n\r")
	harness.Contains(t, term.Prompt(), "mkdri: command not found")
	term.Check("echo $?", "127\n")

	term.Type("mkdri edited\r")
	term.Expect("[Y/n/e]")
	term.Type("e\r")
	term.Prompt()
	term.Expect("> mkdir edited")
	term.Run("-more")
	harness.Equal(t, "the directories", h.Prepare("ls -d */"), "edited-more/\nmade/\n")
}

func TestNothingIsCorrectedToADestructiveProgram(t *testing.T) {
	h := newHome(t)
	h.Stub("wipefs", "")
	term := h.Shell()
	term.Type("wipes disk.img\r\r")
	harness.Contains(t, term.Prompt(), "wipes was not found; the likeliest fix is destructive")
	harness.Lacks(t, term.Screen()+h.Run("", harness.Copsh, "-c", "wipes").Stderr, "wipefs")
	harness.Equal(t, "it ran", h.Exists("wipefs.log"), false)
}

func TestARiskyCorrectionIsNeverTheDefault(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	h.Stub("sudo", "")
	term := h.Shell()
	term.Type("sduo ls\ry\r")
	term.Expect("Run sudo ls? [y/N/e]")
	harness.Equal(t, "it ran on keys typed ahead", h.Exists("sudo.log"), false)

	term = h.Shell()
	for _, answers := range [][]string{{""}, {"y", "y"}, {"y", "yes"}} {
		harness.Equal(t, "it ran without a yes", h.Exists("sudo.log"), false)
		term.Type("sduo ls\r")
		term.Expect("[y/N/e]")
		term.Type(answers[0] + "\r")
		if len(answers) > 1 {
			term.Expect("This runs as root. Type yes")
			term.Type(answers[1] + "\r")
		}
		term.Prompt()
	}
	harness.Equal(t, "its arguments", h.Read("sudo.log"), "ls\n")
}

func TestTyposAnywhereInALine(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	term := h.Shell()
	for _, c := range []struct{ line, question, shows string }{
		{"echo abc | grpe b | wc -l", "Run grep b?", "\n1\n"},
		{"for d in p q; do mkdri $d; done; echo ?", "Run mkdir p?", "\np q\n"},
		{`echo "<$(ehco inner)>"`, "Run echo inner?", "\n<inner>\n"},
		{"(cd p; pdw)", "Run pwd?", "/p\n"},
		{"cd p; cd.. && ls-d q", "Run cd ..?", "Run ls -d q?"},
	} {
		term.Type(c.line + "\r")
		term.Expect(c.question)
		term.Type("y\r")
		if strings.HasPrefix(c.shows, "Run") {
			term.Expect(c.shows)
			term.Type("y\r")
		}
		harness.Contains(t, term.Prompt(), c.shows)
	}
}

func TestTheHistoryBreaksATie(t *testing.T) {
	h := newHome(t)
	h.Stub("zorka", "")
	h.Stub("zorkm", "")
	term := h.Shell()
	for _, used := range []string{"zorkm", "zorka; zorka"} {
		for name := range strings.SplitSeq(used, "; ") {
			term.Run(name)
			term.Run(name + " again")
		}
		term.Type("zork\r")
		term.Expect("Run " + used[:5] + "?")
		term.Type("n\r")
		term.Prompt()
	}
}

func TestNeverForThisWordIsRemembered(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	term := h.Shell()
	term.Type("mkdri a\r")
	term.Expect("(! never for mkdri)")
	term.Type("!\r")
	term.Prompt()
	term = h.Shell()
	harness.Lacks(t, term.Run("mkdri b"), "mkdir")
	harness.Contains(t, term.Run("copsh errors"), "Never corrected: mkdri")
	term.Run("copsh errors clear")
	term.Type("mkdri b\r")
	term.Expect("Run mkdir b?")
}

func TestTheMenuRunsAFix(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	term.Type("echo x >>count; mkdir a/b/c && cd a/b/c\r")
	term.Expect("✗ exit 1 · a parent directory is missing", "1  mkdir -p a/b/c && cd a/b/c",
		"2  Ask a model to explain and fix", "3  Cancel")
	term.Type("1\r")
	term.Prompt()
	term.Check("echo $? ${PWD#~}", "0 /a/b/c\n")
	harness.Equal(t, "count", h.Read("count"), "x\n")
}

func TestTheMenuReadsCapturedOutput(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "git")
	h := newHome(t)
	h.Prepare("git init -q --bare remote; git init -q -b cart; git commit -q --allow-empty -m first; " +
		"git remote add origin remote")
	h.Stub("git", `PATH=${PATH#*:} exec git "$@"`)
	term := h.Shell()
	term.Type("git push\r")
	term.Expect("✗ exit 128 · the branch has no upstream", "1  git push -u origin cart", "Cancel")
	term.Type("1\r")
	term.Prompt()
	harness.Equal(t, "what git was asked", h.Read("git.log"), "push\npush -u origin cart\n")
	harness.Equal(t, "the remote's branches", h.Prepare("git -C remote branch"), "  cart\n")

	term.Run("touch brunch; git config alias.ss status")
	harness.Lacks(t, term.Run("git branch; git ss -uno"), "?", "✗")
}

func TestMenuKeys(t *testing.T) {
	harness.Slow(t)
	for name, c := range map[string]struct {
		keys, next string
		runs       bool
	}{
		"Enter": {keys: "\r"}, "Esc": {keys: "\x1b"}, "Ctrl-C": {keys: "1\x03"}, "Cancel": {keys: "3\r"},
		"arrow": {keys: "\x1b[B\r", runs: true}, "Tab": {keys: "\t", next: " mkdir -p a/b"},
		"letter": {keys: "pwd", next: " pwd"}, "digit then letter": {keys: "2to3", next: " 2to3"},
		"paste": {keys: "\x1b[200~1\r\x1b[201~", next: " 1"}, "digit then Ctrl-E": {keys: "1\x05pwd", next: " pwd"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			term := h.Shell()
			term.Type("mkdir a/b\r")
			term.Expect("Cancel")
			term.Type(c.keys)
			term.Prompt()
			term.Expect("ready2>" + c.next + "\n")
			harness.Equal(t, "the fix ran", h.Exists("a/b"), c.runs)
		})
	}
}

func TestKeysTypedAheadNeverAnswer(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	term.Type("mkdir a/b\r1\r")
	term.Expect("1: command not found")
	harness.Equal(t, "the fix ran", h.Exists("a"), false)
}

func TestOnlyRealFailuresGetHelp(t *testing.T) {
	h := newHome(t)
	h.Stub("upload", "echo upload interrupted; exit 1")
	h.Write("script.sh", "mkdir a/b; mkdri c; true\n")
	term := h.Shell()
	for _, line := range []string{
		"grep zz /dev/null", "upload || true", "! upload", "if upload; then :; fi", "mkdri x || true", ". ./script.sh",
		"upload; true",
	} {
		harness.Lacks(t, term.Run(line), "✗", "[Y/n/e]")
	}
	term.Type("upload\r")
	harness.Contains(t, term.Prompt(), "✗ exit 1")
	term.Check("echo $?", "1\n")
}

func TestAFailedFixIsNotOfferedAgain(t *testing.T) {
	h := newHome(t)
	h.Stub("deploy", "exit 3")
	h.Model("Try:\n```sh\ndeploy --again\n```\n")
	term := h.Shell()
	term.Type("deploy\r")
	term.Choose(askModel)
	term.Choose("deploy --again")
	harness.Equal(t, "offers", strings.Count(term.Prompt(), "1  deploy --again"), 1)
	harness.Equal(t, "runs", h.Read("deploy.log"), "\n--again\n")
}

func TestEachNewFailureIsDiagnosedUpToTheLimit(t *testing.T) {
	harness.Slow(t)
	for limit, end := range map[string]string{"3": "✓ fixed", "1": "no more fixes are offered after 1"} {
		t.Run(limit, func(t *testing.T) {
			h := newHome(t)
			h.Setenv("COPSH_MAX_FIX_ATTEMPTS="+limit, "COPSH_AUTO_EXECUTE=true")
			h.Prepare("mkdir d")
			output := h.Shell().Run("echo x >>count && cp d new/d && echo went on")
			harness.Contains(t, output, end)
			harness.Equal(t, "it went on", strings.Contains(output, "\nwent on\n"), limit == "3")
			harness.Equal(t, "count", h.Read("count"), "x\n")
		})
	}
}

func TestAutoExecuteNeverCoversARiskyFix(t *testing.T) {
	h := newHome(t)
	h.Setenv("COPSH_AUTO_EXECUTE=true")
	h.Prepare("mkdir d")
	term := h.Shell()
	term.Type("rm d\r")
	term.Expect("1  rm -r d  ⚠ deletes files for good", "Cancel")
	harness.Equal(t, "d is there", h.Exists("d"), true)
}

func TestAFailureInsideASubshellIsMended(t *testing.T) {
	h := newHome(t)
	h.Prepare("mkdir d")
	term := h.Shell()
	term.Type("echo x >>count; (cd d && mkdir a/b)\r")
	term.Expect("1  (cd d && mkdir -p a/b)\n")
}

func TestAFixKeepsAliasesAndVariablesAsTyped(t *testing.T) {
	h := newHome(t)
	h.Write("notes.txt", "")
	h.Write("a.log", "")
	h.Write("b.log", "")
	term := h.Shell()
	term.Run("alias show='cat -n'; option=-s")
	term.Type(`show "$option" *.log ntoes.txt` + "\r")
	term.Expect(`1  show "$option" *.log notes.txt`)
}
