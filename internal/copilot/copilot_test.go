package copilot_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"copsh/internal/copilot"
	"copsh/internal/copilot/classify"
	"copsh/internal/copilot/rule"
	"copsh/internal/dev/harness"
)

// What git 2.39 prints for `git push` on a new branch.
const noUpstream = `fatal: The current branch topic has no upstream branch.
To push the current branch and set the remote as upstream, use

    git push --set-upstream origin topic

To have this happen automatically for branches without a tracking
upstream, see 'push.autoSetupRemote' in 'git help config'.
`

const setUpstream = "git push -u origin topic"

// What GNU mkdir prints for `mkdir a/b`.
const noParent = "mkdir: cannot create directory 'a/b': No such file or directory\n"

func TestDiagnosesWithNoInterpreterAndNoTerminal(t *testing.T) {
	f := newFixture(t)
	f.user.isAway = true

	diagnosis := f.core.Diagnose("git push", 128, noUpstream)

	harness.Contains(t, diagnosis.Cause, "upstream")
	f.expect("fixes", commandsOf(diagnosis.Fixes), setUpstream)
	f.expect("lines run", f.shell.ran)
	if len(f.user.notices)+len(f.user.menus) > 0 {
		t.Errorf("the user was shown %v and %v", f.user.notices, f.user.menus)
	}
}

func TestRunsTheChosenFixAndRemembersThatItWorked(t *testing.T) {
	f := newFixture(t)
	f.shell.results["mkdir a/b"] = result{status: 1, output: noParent}
	f.user.choices = []int{0}

	f.core.Run("mkdir a/b")

	f.expect("lines run", f.shell.ran, "mkdir a/b", "mkdir -p a/b")
	f.expect("successes", f.user.told(copilot.Success), "fixed")
	best := f.core.Diagnose("mkdir a/b", 1, noParent).Fixes[0]
	if !best.Verified || best.Source != rule.FromMemory {
		t.Errorf("the best fix is now %+v", best)
	}
}

func TestADismissedMenuRunsNothing(t *testing.T) {
	f := newFixture(t)
	f.shell.results["git push"] = result{status: 128, output: noUpstream}

	f.core.Run("git push")

	f.expect("lines run", f.shell.ran, "git push")
	if len(f.user.menus) != 1 || f.user.menus[0][0] != setUpstream {
		t.Errorf("the menus were %q", f.user.menus)
	}
}

func TestTheTranscriptHasEachLineButThePrivateOnes(t *testing.T) {
	f := newFixture(t)
	f.shell.results["echo red"] = result{output: "\x1b[31mred\x1b[0m\r\n"}
	f.shell.results["mkdir a/b"] = result{status: 1, output: noParent}
	f.user.choices = []int{0, 0}

	f.core.Run("echo red")
	f.core.Run(" mkdir a/b")
	f.core.Run("mkdir a/b")

	// The fix of a private line is private too.
	f.expect("lines run", f.shell.ran, "echo red", " mkdir a/b", " mkdir -p a/b", "mkdir a/b", "mkdir -p a/b")
	var lines, outputs []string
	var statuses []int
	for _, entry := range f.session.Transcript().Entries() {
		lines = append(lines, entry.Line)
		outputs = append(outputs, strings.TrimSpace(entry.Output()))
		statuses = append(statuses, entry.Status)
		if entry.Dir != f.shell.dir || entry.Started.IsZero() || entry.Ended.Before(entry.Started) {
			t.Errorf("%s ran in %s from %v to %v", entry.Line, entry.Dir, entry.Started, entry.Ended)
		}
	}
	f.expect("lines", lines, "echo red", "mkdir a/b", "mkdir -p a/b")
	f.expect("outputs", outputs, "red", strings.TrimSpace(noParent), "")
	if !slices.Equal(statuses, []int{0, 1, 0}) {
		t.Errorf("the statuses are %v", statuses)
	}
}

func TestWhatAPrivateLineStartsStaysOutOfTheTranscript(t *testing.T) {
	f := newFixture(t)
	f.shell.inPrivateLine = true

	subshell := copilot.New(f.session.Fork(), f.shell, f.user)
	subshell.RunForReport("echo")
	harness.Equal(t, "entries", len(f.session.Transcript().Entries()), 0)

	for _, isPrivate := range []bool{true, false} {
		f.shell.inPrivateLine = isPrivate
		job, err := f.core.AgentJob("tidy up", copilot.AgentOptions{Yes: true}, nil)
		if err != nil {
			t.Fatal(err)
		}
		harness.Equal(t, "the agent records its commands", job.Transcript != nil, !isPrivate)
	}
}

func TestCheckReturnsAVerdictAndRunsNothing(t *testing.T) {
	f := newFixture(t)
	f.write("notes/a.txt", "")

	if verdict := f.core.Check("rm -rf notes"); len(verdict.Risks) == 0 {
		t.Errorf("rm -rf: %+v", verdict)
	}
	if verdict := f.core.Check("gti status"); len(verdict.Problems) != 1 {
		t.Errorf("a typo: %+v", verdict)
	}
	// bash takes this line, and so does the interpreter.
	if verdict := f.core.Check("! ! true"); len(verdict.Problems) > 0 {
		t.Errorf("two negations: %+v", verdict)
	}
	if verdict := f.core.Check("how do I undo a commit"); verdict.Kind != classify.Question {
		t.Errorf("a question: %+v", verdict)
	}
	f.expect("lines run", f.shell.ran)
}

func TestCorrectsATypoInARunningLine(t *testing.T) {
	f := newFixture(t)
	step := copilot.Step{Args: []string{"gti", "status"}, Dir: f.shell.dir, Line: "gti status"}
	f.expect("arguments", f.core.Correct(step).Args, "git", "status")

	f.user.isAway = true
	step = copilot.Step{Args: []string{"mkdri", "a"}, Dir: f.shell.dir, Line: "mkdri a"}
	f.expect("arguments with nobody to ask", f.core.Correct(step).Args, "mkdri", "a")
}

func TestSecretFilesAreReadOnceForALine(t *testing.T) {
	const first, second = "first-0a1b2c3d4e5f", "second-6a7b8c9d0e1f"
	f := newFixture(t)
	f.write(".env", "API_TOKEN="+first)
	harness.Lacks(t, f.core.Mask(first), first)

	f.write(".env", "API_TOKEN="+second)
	harness.Contains(t, f.core.Mask(second), second)

	f.core.Run("echo")
	harness.Lacks(t, f.core.Mask(second), second)
}

func TestAChangeOfSettingsCountsAtOnce(t *testing.T) {
	f := newFixture(t)
	if !f.core.Settings().Assist {
		t.Fatal("assist is off by default")
	}
	f.write("config/copsh/config.yaml", "assist: false\n")
	if f.core.Settings().Assist {
		t.Error("the changed file was not read")
	}
	f.shell.variables["COPSH_ASSIST"] = "true"
	if !f.core.Settings().Assist {
		t.Error("the variable did not override the file")
	}
}

// serve gives the fixture a model on loopback that always gives one answer.
func (f *fixture) serve(answer string) *harness.Server {
	server := harness.NewServer(f.t, func(w http.ResponseWriter, _ *http.Request) {
		harness.Send(w, harness.Delta(answer)+harness.Finish("stop"))
	})
	f.shell.variables["COPSH_BASE_URL"] = server.URL + "/v1"
	return server
}

func TestTheModelIsAskedOnlyWhenChosenAndSeesNoSecret(t *testing.T) {
	const token = "tok-0a1b2c3d4e5f6a7b"
	f := newFixture(t)
	f.shell.variables["DEPLOY_TOKEN"] = token
	f.shell.results["deploy"] = result{status: 3, output: "no region for " + token + "\n"}
	server := f.serve("Name a region.\n```sh\ndeploy --region eu\n```\n")

	f.core.Run("deploy")
	if len(server.Requests()) > 0 {
		t.Fatal("a dismissed menu sent a request")
	}

	f.user.choices = []int{0, 0}
	f.core.Run("deploy")

	requests := server.Requests()
	if len(requests) != 1 {
		t.Fatalf("%d requests were sent", len(requests))
	}
	harness.Contains(t, requests[0].Body, "no region for $DEPLOY_TOKEN")
	harness.Lacks(t, requests[0].Body, token)
	harness.Contains(t, f.user.answers.String(), "Name a region.")
	f.expect("lines run", f.shell.ran, "deploy", "deploy", "deploy --region eu")
}

func TestARiskyAnswerNeedsAYes(t *testing.T) {
	f := newFixture(t)
	f.write("build/out", "")
	f.serve("```sh\nrm -rf build\n```\n")
	ask := func() {
		t.Helper()
		f.user.choices = []int{0}
		model, err := f.core.Connect()
		if err != nil {
			t.Fatal(err)
		}
		if _, err := model.Ask(copilot.Question{Text: "clean up"}); err != nil {
			t.Fatal(err)
		}
	}

	ask()
	f.expect("lines run without a yes", f.shell.ran)
	f.user.acceptsRisks = true
	ask()
	f.expect("lines run with one", f.shell.ran, "rm -rf build")
}

// copsh fix takes a line and an output that need not belong together.
func TestAnOutputThatDoesNotFitItsLineGivesNoFix(t *testing.T) {
	f := newFixture(t)
	diagnosis := f.core.Diagnose("git --no-pager log", 128, "fatal: option '--no-pager' must come before non-option\n")
	f.expect("fixes", commandsOf(diagnosis.Fixes))
}

func TestAFixKeepsAnAbsolutePath(t *testing.T) {
	f := newFixture(t)
	f.write("go.mod", "module shop\n")
	f.write("cart/cart_test.go", "package cart\n")
	dir := f.shell.dir + "/cart"
	line := "go run " + dir + "/cart_test.go"
	diagnosis := f.core.Diagnose(line, 1, "go: cannot run *_test.go files ("+dir+"/cart_test.go)\n")
	f.expect("fixes", commandsOf(diagnosis.Fixes), "go test "+dir)
}
