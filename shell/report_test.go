package shell_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"copsh/internal/dev/harness"
)

func TestRunReports(t *testing.T) {
	harness.Need(t, "git")
	h := newHome(t)
	h.Prepare("git init -q")
	r := h.Run("", harness.Copsh, "run", `git status -s; echo out; printf '\033]0;title\aerr\n' >&2; exit 3`)
	harness.Equal(t, "the status", r.Status, 3)
	harness.Contains(t, r.Stdout, "Plugin   git\n", "✓ git: git 2.", "✓ repository: in the repository "+h.Dir,
		"Exit     3\n", "Time  ")
	if !regexp.MustCompile(`(?s)stdout ─+\n(│ \?\?.*\n)?│ out\n╰─\n╭─ stderr ─+\n│ err\n╰─\n$`).MatchString(r.Stdout) {
		t.Errorf("the panels:\n%s", r.Stdout)
	}
	harness.Contains(t, h.Run("", harness.Copsh, "run", "seq 400000").Stdout, "bytes are left out]\n", "│ 400000\n")
	harness.Contains(t, h.Run("", harness.Copsh, "run", "echo", "a  b", "$HOME").Stdout, "│ a  b $HOME\n")
	harness.Equal(t, "no line", h.Run("", harness.Copsh, "run"),
		harness.Result{Stderr: "usage: copsh run LINE\n", Status: 2})
}

func TestRunActsOnTheLiveShellAndOffersTheMenu(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	term := h.Shell()
	term.Type("copsh run 'mkdir a/b && cd a/b'\r")
	term.Expect("│ mkdir: cannot create", "1  mkdir -p a/b && cd a/b", "Cancel")
	harness.Contains(t, term.Raw(), "\x1b[31m1\x1b[0m")
	term.Type("\r")
	term.Prompt()
	term.Check("echo $?", "1\n")
	term.Run("copsh run 'mkdir d; cd d; mkfifo f; cat f &'")
	harness.Contains(t, term.Raw(), "\x1b[32m0\x1b[0m")
	harness.Contains(t, term.Run("echo >f; wait; pwd"), h.Dir+"/d\n")
}

func TestCtrlCEndsTheLineAroundRun(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	term := h.Shell()
	term.Type("copsh run 'echo $((6 * 7)) >&2; sleep 600'; : >after\r")
	term.Expect("\n42")
	term.Type("\x03")
	harness.Contains(t, term.Prompt(), "Exit     130")
	harness.Equal(t, "the line went on", h.Exists("after"), false)
}

func TestCheckRunsNothing(t *testing.T) {
	h := newHome(t)
	h.Write("web/package.json", `{"scripts": {"build": "x"}, "dependencies": {"x": "1"}}`)
	h.Stub("npm", "")
	h.Stub("node", "echo v20.0.0")
	h.Stub("xargs", "")
	const quiet = `{"kind":"command","warnings":[],"risks":[]}`
	warns := func(message, hint string) string {
		return `{"kind":"command","warnings":[{"message":"` + message + `","hint":"` + hint + `"}],"risks":[]}`
	}
	for line, want := range map[string]string{
		"echo hi >made":                       quiet,
		"cd web && npm ci || npm run build":   warns("there is no package-lock.json", "run npm install"),
		"cd web; npm install; npm run build":  quiet,
		"d=web; cd $d; true || npm run build": warns("node_modules is missing", "run npm install"),
		"mkdri a":                             warns("mkdri: command not found", "did you mean mkdir a?"),
		"ls | xargs rm":                       `{"kind":"command","warnings":[],"risks":["deletes files for good"]}`,
		"how do I undo a commit":              `{"kind":"question","warnings":[],"risks":[]}`,
		"?? what's $(rm x)":                   `{"kind":"question","warnings":[],"risks":[]}`,
		"kill the process on port 3000":       `{"kind":"unsure","warnings":[],"risks":["ends processes"]}`,
	} {
		harness.Equal(t, line, h.Run("", harness.Copsh, "check", "--json", "--", line),
			harness.Result{Stdout: want + "\n"})
	}
	harness.Equal(t, "something ran", h.Exists("made") || h.Exists("npm.log"), false)
	harness.Contains(t, h.Run("", harness.Copsh, "-c", `f() { git push -f; }; copsh check f`).Stdout,
		"✗ this rewrites or deletes history")
	harness.Contains(t, h.Run("", harness.Copsh, "check", "echo 'open").Stdout, "the line is not valid: unexpected EOF")
	harness.Contains(t, h.Run("", harness.Copsh, "check", strings.Repeat("a ", 40_000)).Stderr, "longer than 64 KiB")
}

func TestDetect(t *testing.T) {
	h := newHome(t)
	h.Prepare("mkdir -p all/.git all/src none; cd all; " +
		"touch package.json Cargo.toml go.mod setup.py requirements.txt Dockerfile compose.yaml")
	harness.Equal(t, "the report", h.Run("", harness.Copsh, "detect", "--path", "all/src").Stdout,
		"Node     package.json\nDocker   Dockerfile\nCompose  compose.yaml\nRust     Cargo.toml\nGo       go.mod\n"+
			"Python   requirements.txt, setup.py\n")
	harness.Equal(t, "none", h.Run("", harness.Copsh, "detect", "--json", "--path", "none").Stdout,
		`{"path":"`+h.Dir+`/none","projects":[]}`+"\n")
	harness.Equal(t, "no directory", h.Run("", harness.Copsh, "validate", "--path", "absent"),
		harness.Result{Stderr: "copsh: absent is not a directory\n", Status: 2})
	h.Setenv("COPSH_PLUGINS=go")
	harness.Equal(t, "one plugin", h.Run("", harness.Copsh, "detect", "--json", "--path", "all").Stdout,
		`{"path":"`+h.Dir+`/all","projects":[{"kind":"Go","plugin":"go","markers":["go.mod"]}]}`+"\n")
}

func TestAMalformedManifestGivesOneNote(t *testing.T) {
	h := newHome(t)
	h.Write("package.json", "{\n,}")
	h.Stub("npm", "echo ran")
	h.Stub("node", "echo v20.0.0")
	term := h.Shell()
	term.Resize(150, 24)
	term.Check("npm run dev",
		"⚠ package.json cannot be read · line 2: invalid character ',' looking for beginning of object key "+
			"string\nran\n")
	term.Check("npm test", "ran\n")
}

func TestRunDoesNotTimeItsWaitForAJob(t *testing.T) {
	h := newHome(t)
	// The report waits this long for the job's output. A busy machine can be as slow, so the line gets several tries.
	const wait = 250 * time.Millisecond
	var report string
	for range 10 {
		report = h.Run("", harness.Copsh, "run", "sleep 2 &").Stdout
		shown := regexp.MustCompile(`Time +(\S+)`).FindStringSubmatch(report)
		if shown == nil {
			break
		}
		if took, err := time.ParseDuration(shown[1]); err == nil && took < wait {
			return
		}
	}
	t.Errorf("the report:\n%s", report)
}
