package shell_test

import (
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// expectSuggestion types the start of a line, waits for the suggestion, and clears the line.
func expectSuggestion(term *harness.Terminal, typed, suggested string) {
	expectRow := func(ending string) {
		term.Until("the last row ends in "+ending, func() bool {
			return strings.HasSuffix(strings.TrimSpace(term.Screen()), ending)
		})
	}
	term.Type(typed)
	expectRow("> " + suggested)
	term.Type("\x15")
	expectRow(">")
}

func runAll(term *harness.Terminal, lines ...string) {
	for _, line := range lines {
		term.Run(line)
	}
}

func TestSuggestionsPreferWhatWorkedHere(t *testing.T) {
	h := newHome(t)
	h.Prepare("mkdir -p shop/.git shop/api shop/web other; touch shop/.git/HEAD")
	h.Setenv("COPSH_ASSIST=false")
	h.Stub("job", `test "$2" != fails`)
	term := h.Shell()
	runAll(term, "cd ~/shop/api", "job a here", "job a fails", "job d fails", "cd ../web", "job a project",
		"job b project", "cd ~/other", "job a elsewhere", "job b elsewhere", "job c elsewhere", "job c fails",
		"cd ~/shop/api")
	expectSuggestion(term, "job a", "job a here")
	expectSuggestion(term, "job b", "job b project")
	expectSuggestion(term, "job c", "job c elsewhere")
	expectSuggestion(term, "job d", "job d fails")
}

func TestASlipIsNotSuggestedButItsFixIs(t *testing.T) {
	harness.Need(t, "git")
	for name, setup := range map[string]string{"stored": ":", "not stored": "unset HISTFILE"} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Prepare("git init -q")
			h.Write(".bash_history", "git stauts --short\n")
			term := h.Shell()
			term.Run(setup)
			term.Type("git stauts --short\r")
			term.Dismiss()
			expectSuggestion(term, "git sta", "git status --short")
			for _, line := range []string{"gti config --list", "echo a | gerp -c a"} {
				term.Type(line + "\r")
				term.Expect("Run ")
				term.Run("")
			}
			shells := []*harness.Terminal{term}
			if name == "stored" {
				shells = append(shells, h.Shell())
			}
			for _, term := range shells {
				expectSuggestion(term, "git sta", "git status --short")
				expectSuggestion(term, "git con", "git config --list")
				expectSuggestion(term, "echo a | g", "echo a | grep -c a")
				h.Write("configured", "")
				expectSuggestion(term, "gti con", "gti configured")
			}
		})
	}
}

func TestALineThatFailedForAnotherReasonOrWorkedLaterIsNoSlip(t *testing.T) {
	harness.Need(t, "make")
	h := newHome(t)
	h.Write("Makefile", "test:\n\t@false\n")
	h.Write("notes.txt", "")
	term := h.Shell()
	for _, line := range []string{"make test -s", "cat ntoes.txt -u"} {
		term.Type(line + "\r")
		term.Dismiss()
	}
	expectSuggestion(term, "make t", "make test -s")
	expectSuggestion(term, "cat n", "cat notes.txt -u")
	runAll(term, "touch ntoes.txt", "cat ntoes.txt -u")
	expectSuggestion(term, "cat n", "cat ntoes.txt -u")
}

func TestACdThatWouldFailIsNotSuggested(t *testing.T) {
	h := newHome(t)
	h.Prepare("mkdir -p 'src one' far/src-far")
	h.Write(".bash_history", "cd ~/far/src-far\ncd ~/far/gone\ncd src\\ one && ls\ncd src-far\ncd \"$OLDPWD\"\n")
	term := h.Shell()
	expectSuggestion(term, "cd s", `cd src\ one && ls`)
	expectSuggestion(term, "cd ~", "cd ~/far/src-far")
	expectSuggestion(term, `cd "`, `cd "$OLDPWD"`)
	term.Run("CDPATH=far")
	expectSuggestion(term, "cd s", "cd src-far")
}

func TestSuggestionsFallBackOnPathsAndCompletions(t *testing.T) {
	h := newHome(t)
	h.Prepare("mkdir -p docs/guide; touch 'my notes.txt' doc.txt 'evil$(id)'; mkfifo pipe")
	h.Write("package.json", `{"scripts": {"storybook": "true"}}`)
	h.Stub("frobnicate", "touch ran")
	h.Stub("npm", "touch ran")
	h.Write(".bashrc", "_f() { touch ran; }; complete -F _f cat")
	term := h.Shell()
	for typed, suggested := range map[string]string{
		"cat my":        `cat my\ notes.txt`,
		"cat 'my n":     "cat 'my notes.txt'",
		"cat ev":        `cat evil\$\(id\)`,
		"cd do":         "cd docs/",
		"ls ~/docs/g":   "ls ~/docs/guide/",
		"cat pipe/ <do": "cat pipe/ <doc.txt",
		"frobn":         "frobnicate",
		"sudo frobn":    "sudo frobnicate",
		"npm run sto":   "npm run storybook",
	} {
		expectSuggestion(term, typed, suggested)
	}
	harness.Equal(t, "something ran", h.Exists("ran"), false)
	term.Type("echo my")
	term.Expect("notes.txt")
	term.Check("\x1b[C", "my notes.txt\n")
}
