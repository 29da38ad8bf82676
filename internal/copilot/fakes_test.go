package copilot_test

import (
	"context"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"copsh/internal/copilot"
	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/rule"
	"copsh/internal/copilot/transcript"
	"copsh/plugins"
)

// result is how a line ends in a fakeShell.
type result struct {
	status int
	output string
}

// fakeShell is a [copilot.Shell] that runs nothing. A line that is not among its results succeeds in silence.
type fakeShell struct {
	dir       string
	variables map[string]string
	commands  []string
	results   map[string]result
	ran       []string

	inPrivateLine bool
	printsSecrets bool
}

func (s *fakeShell) Dir() string { return s.dir }

func (s *fakeShell) Environ() (environ []string) {
	for name, value := range s.variables {
		environ = append(environ, name+"="+value)
	}
	return environ
}

func (s *fakeShell) Variable(name string) (string, bool) {
	value, isSet := s.variables[name]
	return value, isSet
}

func (s *fakeShell) VariableNames() []string { return slices.Sorted(maps.Keys(s.variables)) }

func (s *fakeShell) Resolve(word string) copilot.Meaning {
	if slices.Contains(s.commands, word) {
		return copilot.Runnable
	}
	return copilot.NotFound
}

func (s *fakeShell) Definition(string) (alias, function string) { return "", "" }

func (s *fakeShell) Commands(keep func(string) bool) (kept []string) {
	for _, name := range s.commands {
		if keep(name) {
			kept = append(kept, name)
		}
	}
	return kept
}

func (s *fakeShell) History() iter.Seq[string] { return slices.Values(s.ran) }

func (s *fakeShell) IsPrivate(line string) bool { return strings.HasPrefix(line, " ") }

func (*fakeShell) Umask() fs.FileMode { return 0o022 }

func (s *fakeShell) NoteSlip(_, _ string) {}

func (s *fakeShell) Completion(string) string { return "" }

func (s *fakeShell) InPrivateLine() bool { return s.inPrivateLine }

func (s *fakeShell) MarkPrintsSecrets() { s.printsSecrets = true }

func (s *fakeShell) LinePrintsSecrets() bool { return s.printsSecrets }

func (s *fakeShell) SharedLines() ([]transcript.Entry, bool) { return nil, false }

func (s *fakeShell) Run(request copilot.RunRequest) copilot.Outcome {
	s.ran = append(s.ran, request.Line)
	line := strings.TrimLeft(request.Line, " ")
	ending := s.results[line]

	output := &transcript.Buffer{}
	_, _ = output.Write([]byte(ending.output))
	outcome := copilot.Outcome{Status: ending.status, Output: output, LastOutput: output}
	if ending.status != 0 {
		outcome.Failed = &copilot.Step{
			Args:   strings.Fields(line),
			Dir:    s.dir,
			Line:   request.Line,
			Start:  len(request.Line) - len(line),
			Status: ending.status,
		}
	}
	return outcome
}

// fakeUser is a [copilot.User] who makes some choices in turn, and dismisses every menu after those.
type fakeUser struct {
	isAway       bool
	choices      []int
	acceptsRisks bool

	menus   [][]string
	notices []copilot.Notice
	answers strings.Builder
}

func (u *fakeUser) Presence() copilot.Presence {
	return copilot.Presence{HasTerminal: !u.isAway, CanAsk: !u.isAway, SeesAnswers: !u.isAway}
}

func (u *fakeUser) Notify(notice copilot.Notice) { u.notices = append(u.notices, notice) }

// told returns the notices of one kind.
func (u *fakeUser) told(kind copilot.NoticeKind) (texts []string) {
	for _, notice := range u.notices {
		if notice.Kind == kind {
			texts = append(texts, strings.TrimSpace(notice.Text+" "+notice.Detail))
		}
	}
	return texts
}

func (u *fakeUser) Choose(fixes []rule.Fix, others ...string) int {
	u.menus = append(u.menus, append(commandsOf(fixes), others...))
	if len(u.choices) == 0 {
		return copilot.Dismissed
	}
	choice := u.choices[0]
	u.choices = u.choices[1:]
	return choice
}

func (u *fakeUser) Offer(_ string, actions []string) { u.menus = append(u.menus, actions) }

func (u *fakeUser) Pick(string, []string, int) int { return copilot.Dismissed }

func (u *fakeUser) ReadLine(string, bool) (string, bool) { return "", false }

func (u *fakeUser) ConfirmRisks(risks risk.List) bool { return len(risks) == 0 || u.acceptsRisks }

func (u *fakeUser) ConfirmCorrection(string, rule.Fix) copilot.CorrectionReply {
	return copilot.RunCorrected
}

func (u *fakeUser) Wait(_ string, work func(context.Context, copilot.Progress) error) error {
	return work(context.Background(), u)
}

func (u *fakeUser) SetActivity(string) {}

func (u *fakeUser) Print(piece string) { u.answers.WriteString(piece) }

func commandsOf(fixes []rule.Fix) (commands []string) {
	for _, fix := range fixes {
		commands = append(commands, fix.Command)
	}
	return commands
}

// fixture is a core with a fake on each side, in a scratch home.
type fixture struct {
	t       *testing.T
	core    *copilot.Copilot
	session *copilot.Session
	shell   *fakeShell
	user    *fakeUser
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	home := t.TempDir()
	shell := &fakeShell{
		dir: home,
		variables: map[string]string{
			"HOME":            home,
			"PATH":            filepath.Join(home, "bin"),
			"XDG_CONFIG_HOME": filepath.Join(home, "config"),
			"XDG_STATE_HOME":  filepath.Join(home, "state"),
			// Port 1 of loopback refuses, so no request can leave a test that has not set up a server.
			"COPSH_PROVIDER": "openai-compatible",
			"COPSH_BASE_URL": "http://127.0.0.1:1/v1",
			"COPSH_MODEL":    "test",
		},
		commands: []string{"git", "mkdir", "rm", "deploy", "echo"},
		results:  map[string]result{},
	}
	user := &fakeUser{}
	session := copilot.NewSession(plugins.All)
	t.Cleanup(session.Close)
	return &fixture{t: t, core: copilot.New(session, shell, user), session: session, shell: shell, user: user}
}

// write makes a file in the scratch home.
func (f *fixture) write(name, content string) {
	f.t.Helper()
	path := filepath.Join(f.shell.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		f.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) expect(what string, got []string, want ...string) {
	f.t.Helper()
	if !slices.Equal(got, want) {
		f.t.Errorf("%s: got %q, want %q", what, got, want)
	}
}
