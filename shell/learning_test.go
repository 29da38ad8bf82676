package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

const (
	forecast  = "⚠ this failed here before"
	ownFix    = "  ✓ worked before  your own fix"
	needsFile = `[ -e ready ] || { echo "the stage is cold"; exit 3; }`
)

// fail types a line that fails, closes the menu, and returns all that was shown.
func fail(term *harness.Terminal, line string) string {
	term.Type(line + "\r")
	return term.Dismiss()
}

func TestWhatTheUserDidIsTheFirstFixInTheNextShell(t *testing.T) {
	h := newHome(t)
	h.Stub("deploy", needsFile)
	h.Stub("warm-up", "touch ready")
	h.Setenv("COPSH_AUTO_EXECUTE=true")
	term := h.Shell()
	fail(term, "deploy")
	for _, line := range []string{"ls -l", "warm-up --all", "echo $?", "deploy"} {
		term.Run(line)
	}
	harness.Lacks(t, term.Run("deploy"), "⚠")

	h.Prepare("rm ready")
	term = h.Shell()
	harness.Contains(t, term.Run("copsh check deploy"), "ready is missing")
	term.Type("deploy\r")
	term.Expect(forecast + ": ready is missing · your fix was warm-up --all && deploy\nthe stage is cold")
	term.Choose("warm-up --all && deploy" + ownFix)
	harness.Contains(t, term.Prompt(), "✓ fixed")
	harness.Contains(t, term.Run("copsh errors"), "→ warm-up --all && deploy  ✓ your own")
	reply := h.Run("the stage is cold\n", harness.Copsh, "fix", "--json", "--status", "3", "--command", "deploy")
	harness.Contains(t, reply.Stdout, `"warm-up --all`, `"source":"memory"`, `"verified":true`, `"yours":true`)

	term.Run("copsh errors clear; rm ready")
	harness.Lacks(t, fail(term, "deploy"), "warm-up")
}

// In each case the lines are typed in turn, and those after a "!" fail. The first line is then typed in a new shell.
func TestWhatIsLearnt(t *testing.T) {
	const needsRegion = `case $* in *"--region eu"*) ;; *) echo "unknown option $1"; exit 2;; esac`
	const needsVariable = `[ -n "$STAGE" ] || { echo "STAGE is not set"; exit 1; }`
	for index, c := range []struct {
		name, deploy string
		lines        []string
		reset        string
		fix, reason  string
	}{
		{name: "retyped", deploy: needsRegion, lines: []string{"!deploy --zone eu", "touch x", "deploy --region eu"},
			fix: "deploy --region eu", reason: forecast},
		{name: "retyped twice", deploy: needsRegion,
			lines: []string{"!deploy -r eu", "!deploy -z eu", "deploy --region eu"},
			fix:   "deploy --region eu", reason: forecast},
		{name: "the rest of the line is kept", deploy: needsFile,
			lines: []string{"!deploy && echo up", ": >ready", "deploy"},
			reset: "rm ready", fix: ": >ready && deploy && echo up", reason: "ready is missing"},
		{name: "the start of the line is not repeated", deploy: needsFile,
			lines: []string{"!echo x >>log && deploy && echo up", "touch ready", "echo x >>log && deploy && echo up"},
			reset: "rm ready", fix: "touch ready && deploy && echo up", reason: "ready is missing"},
		{name: "one option for another", deploy: `[ "$1" = --fast ] || { echo "no"; exit 1; }`,
			lines: []string{"!deploy --quick", "deploy --fast"}, fix: "deploy --fast", reason: forecast},
		{name: "a mode", deploy: `[ -x notes ] || { echo "cannot run ./notes"; exit 1; }`,
			lines: []string{"!deploy", "chmod +x notes", "deploy"}, reset: "chmod 644 notes",
			fix: "chmod +x notes && deploy", reason: "notes has the mode -rw-r--r--"},
		{name: "a step that would now overwrite", deploy: `grep -qs on app.cfg || { echo "it is off"; exit 1; }`,
			lines: []string{"!deploy", "echo on >app.cfg", "deploy"}, reset: "echo mine >app.cfg",
			fix: "echo on >app.cfg && deploy" + ownFix + "  ⚠ overwrites a file"},
		{name: "a variable", deploy: needsVariable, lines: []string{"!deploy", "env", "export STAGE=dev", "deploy"},
			fix: "export STAGE=dev && deploy", reason: "$STAGE is not set"},
		{name: "a variable for the command", deploy: needsVariable, lines: []string{"!deploy", "STAGE=dev deploy"},
			fix: "STAGE=dev deploy", reason: forecast},
		{name: "in one line", deploy: needsFile, lines: []string{"!deploy", "ls; touch ready && deploy"},
			reset: "rm ready", fix: "touch ready && deploy", reason: "ready is missing"},
		{name: "a directory", deploy: `[ "${PWD##*/}" = api ] || { echo lost; exit 1; }`,
			lines: []string{"!deploy", "cd web", "ls", "cd ../api", "deploy"},
			fix:   "cd api && deploy", reason: forecast},
		{name: "a step elsewhere", deploy: strings.Replace(needsFile, "ready", "api/ready", 1),
			lines: []string{"!deploy", "cd api", "touch ready", "cd ..", "deploy"}, reset: "rm api/ready",
			fix: "cd api && touch ready && cd .. && deploy", reason: "api/ready is missing"},
		{name: "what did not help is left out", deploy: needsFile,
			lines: []string{"!deploy", "touch steady", "!deploy", "!ls absent", "rm notes", "touch ready", "deploy"},
			reset: "rm ready", fix: "touch ready && deploy", reason: "ready is missing"},
		{name: "an alias that looks", deploy: needsFile,
			lines: []string{"!deploy", "ll", "vi notes", "deploy --help", "deploy; echo $?", "touch ready", "deploy"},
			reset: "rm ready", fix: "touch ready && deploy", reason: "ready is missing"},
		{name: "a preparation that looks like a correction",
			deploy: `[ "$1" != --init ] || touch ready; ` + needsFile,
			lines:  []string{"!deploy", "deploy --init", "deploy"},
			reset:  "rm ready", fix: "deploy --init && deploy", reason: "ready is missing"},
		{name: "a job", deploy: needsFile,
			lines: []string{"!deploy", "touch ready &", "until [ -e ready ]; do :; done", "deploy"}, reset: "rm ready",
			fix: "{ touch ready & } && sleep 2 && deploy", reason: "ready is missing"},
		{name: "a lock", deploy: `[ ! -e run.lock ] || { echo "run.lock is held"; exit 1; }`,
			lines: []string{"!deploy", "rm run.lock", "deploy"}, reset: "touch run.lock",
			fix: "rm run.lock && deploy" + ownFix + "  ⚠", reason: "run.lock is there"},
		{name: "a change that cannot be seen", deploy: strings.Replace(needsFile, "ready", "api/ready", 1),
			lines: []string{"!deploy", "log-in", "deploy"}, reset: "rm api/ready", fix: "log-in && deploy"},

		{name: "it passed by itself", deploy: `[ -e ready ] || { touch ready; echo busy; exit 1; }`,
			lines: []string{"!deploy", "cat notes", "deploy"}, reset: "rm ready"},
		{name: "it has passed by itself before", deploy: `rm ready 2>/dev/null || { touch ready; echo busy; exit 1; }`,
			lines: []string{"!deploy", "deploy", "!deploy", "mkdir photos", "deploy"}},
		{name: "it never passed", deploy: needsFile, lines: []string{"!deploy", "touch steady", "deploy || true"}},
		{name: "an editor saved a file", deploy: needsFile,
			lines: []string{"!deploy", "vi ready", "touch steady", "deploy"}, reset: "rm ready"},
		{name: "a private step", deploy: needsFile, lines: []string{"!deploy", " touch ready", "touch x", "deploy"},
			reset: "rm ready"},
		{name: "a secret", deploy: `[ -n "$API_TOKEN" ] || { echo denied; exit 1; }`,
			lines: []string{"!deploy", "export API_TOKEN=hazel-9920-crane", "deploy"}},
		{name: "another subcommand", deploy: `[ "$1" != up ] || { echo "it broke"; exit 1; }`,
			lines: []string{"!deploy up", "deploy down"}},
		{name: "fewer tests", deploy: `[ $# != 0 ] || { echo "1 failed, 2 passed"; exit 1; }`,
			lines: []string{"!deploy", "deploy -k quick"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			harness.Sample(t, index, 6)
			h := newHome(t)
			h.Stub("deploy", `[ "$1" != --help ] || exit 0; `+c.deploy)
			h.Stub("vi", `[ -e "$1" ] || touch "$1"`)
			h.Stub("log-in", "touch api/ready")
			h.Prepare("mkdir api web; touch -d yesterday notes run.lock; echo \"alias ll='ls -l'\" >>.bashrc")
			h.Setenv("HISTCONTROL=ignorespace")
			term := h.Shell()
			term.Resize(160, 50)
			for _, line := range c.lines {
				if failing, fails := strings.CutPrefix(line, "!"); fails {
					fail(term, failing)
				} else {
					term.Run(line)
				}
			}

			h.Prepare(c.reset)
			term = h.Shell()
			term.Resize(160, 50)
			shown := fail(term, c.lines[0][1:])
			harness.Equal(t, "a warning in "+shown, strings.Contains(shown, forecast), c.reason != "")
			harness.Equal(t, "a fix in "+shown, strings.Contains(shown, ownFix), c.fix != "")
			if c.fix != "" {
				harness.Contains(t, shown, c.reason, "1  "+strings.Split(c.fix, ownFix)[0]+ownFix, c.fix)
			}
			harness.Lacks(t, h.Prepare("cat .local/state/copsh/*.db* | grep -a 'what you did' || :"), "hazel")
		})
	}
}

func TestAFileThatWasEditedElsewhereIsTheLikelierCure(t *testing.T) {
	h := newHome(t)
	h.Stub("deploy", `grep -q good app.cfg || { echo "app.cfg is bad"; exit 1; }`)
	h.Write("app.cfg", "bad")
	term := h.Shell()
	fail(term, "deploy")
	term.Run("touch unrelated")
	h.Write("app.cfg", "good")
	term.Run("deploy")
	harness.Lacks(t, term.Run("copsh errors"), "touch unrelated")
}

func TestAFixServesTheSameStatementInAnotherLine(t *testing.T) {
	h := newHome(t)
	h.Stub("deploy", `[ -n "$STAGE" ] || { echo lost; exit 1; }`)
	term := h.Shell()
	fail(term, "deploy && echo up")
	term.Run("STAGE=dev deploy")
	harness.Contains(t, fail(term, "deploy"), forecast, "1  STAGE=dev deploy"+ownFix)
	harness.Contains(t, fail(term, "deploy && echo on"), forecast, "1  STAGE=dev deploy && echo on"+ownFix)
	term.Run("export STAGE=dev")
	harness.Lacks(t, term.Run("deploy"), "⚠")
}

func TestACorrectionThatChangesThingsGivesNoWarning(t *testing.T) {
	harness.Need(t, "git")
	h := newHome(t)
	h.Prepare("git init -q --bare hub; git clone -q hub shop; cd shop; git switch -qc cart")
	h.Prepare("git -C shop commit -q --allow-empty -m first")
	term := h.Shell()
	term.Run("cd shop")
	fail(term, "git push")
	term.Run("git push -u origin cart")
	harness.Contains(t, term.Run("copsh errors"), "git push -u origin cart  ✓ your own")
	harness.Lacks(t, term.Run("git push"), "⚠")
}

func TestAWarningThatWasWrongIsNotRepeated(t *testing.T) {
	h := newHome(t)
	h.Stub("deploy", needsFile)
	term := h.Shell()
	fail(term, "deploy")
	for _, line := range []string{"touch ready extra", "deploy", "rm extra"} {
		term.Run(line)
	}
	harness.Contains(t, term.Run("deploy"), forecast+": extra is missing")
	harness.Lacks(t, term.Run("deploy"), "⚠")
	term.Run("rm ready")
	harness.Contains(t, fail(term, "deploy"), forecast+": ready is missing")
}

func TestAChangedLockfileWarnsAgain(t *testing.T) {
	h := newHome(t)
	h.Stub("deploy", `cmp -s Cargo.lock api/seen || { echo "out of date"; exit 1; }`)
	h.Stub("refresh", "cp Cargo.lock api/seen")
	h.Prepare("mkdir api; echo 1 | tee Cargo.lock >api/seen")
	term := h.Shell()
	term.Run("deploy")
	term.Run("echo 2 >Cargo.lock")
	fail(term, "deploy")
	term.Run("refresh")
	term.Run("deploy")
	harness.Lacks(t, term.Run("deploy"), "⚠")
	term.Run("echo 3 >Cargo.lock")
	harness.Contains(t, fail(term, "deploy"), forecast+": Cargo.lock has changed")
}

func TestAFixThatNeverWorkedDoesNotOutrankARule(t *testing.T) {
	h := newHome(t)
	h.Stub("deploy", "echo stale; exit 1")
	rule := func(option string) string {
		return "- {program: deploy, pattern: stale, cause: it is stale, add: " + option + "}\n"
	}
	ask := func() string {
		return h.Run("stale\n", harness.Copsh, "fix", "--status", "1", "--command", "deploy").Stdout
	}
	h.Write(rulesFile, rule("--first"))
	ask()
	h.Write(rulesFile, rule("--second")+rule("--first"))
	harness.Equal(t, "fixes", ask(), "deploy --second  # it is stale\ndeploy --first  # it is stale\n")
}
