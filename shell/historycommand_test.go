package shell_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"copsh/internal/dev/harness"
)

type listedLine struct {
	Line, Dir  string
	Status     *int
	Started    *time.Time
	DurationMs *int64 `json:"duration_ms"`
}

// listed returns what copsh history --json gives as a program.
func listed(t *testing.T, h *harness.Home, args ...string) (lines []listedLine) {
	t.Helper()
	result := h.Run("", harness.Copsh, append([]string{"history", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(result.Stdout), &lines); err != nil || result.Status != 0 {
		t.Fatalf("%v: %v", err, result)
	}
	return lines
}

// listedTexts returns the texts of the lines that copsh history finds, with | between them.
func listedTexts(t *testing.T, h *harness.Home, args ...string) string {
	t.Helper()
	var texts []string
	for _, line := range listed(t, h, args...) {
		texts = append(texts, line.Line)
	}
	return strings.Join(texts, "|")
}

func TestCopshHistory(t *testing.T) {
	h := newHome(t)
	harness.Equal(t, "with no store", h.Run("", harness.Copsh, "history", "--json").Stdout, "[]\n")
	harness.Equal(t, "a store was made", h.Exists(".local/state/copsh"), false)

	h.Write(".bash_history", "#1600000000\necho old Red\n")
	h.Prepare("mkdir sub")
	term := h.Shell()
	for _, line := range []string{"echo red -n apple", "cd sub", "! echo Apple RED", "cd"} {
		term.Run(line)
	}
	for args, want := range map[string]string{
		"RED apple":               "! echo Apple RED|echo red -n apple",
		"red":                     "! echo Apple RED|echo red -n apple|echo old Red",
		"red --here":              "echo red -n apple",
		"--failed":                "! echo Apple RED",
		"--since 2h red":          "! echo Apple RED|echo red -n apple",
		"--since=2020-09-01 old":  "echo old Red",
		"--since yesterday old":   "",
		"apple -- -n --unmatched": "",
		"apple -- -n":             "echo red -n apple",
		"%":                       "",
	} {
		harness.Equal(t, args, listedTexts(t, h, strings.Fields(args)...), want)
	}
	failed := listed(t, h, "--failed")[0]
	harness.Equal(t, "its directory", failed.Dir, h.Dir+"/sub")
	harness.Equal(t, "its details", *failed.Status == 1 && failed.Started != nil && failed.DurationMs != nil, true)
	h.Setenv("TZ=UTC")
	harness.Equal(t, "from a script", h.Run("", harness.Copsh, "-c", "copsh history old --json").Stdout,
		`[{"line":"echo old Red","dir":"","status":null,"started":"2020-09-13T12:26:40Z","duration_ms":null}]`+"\n")

	// The line that asks is not among the answers, and the latest is next to the prompt.
	rows := regexp.MustCompile(`^[\d: -]+  ✓ +\S+s  ~ +echo red -n apple\n` +
		`[\d: -]+  ✗1 +\S+s  ~/sub +! echo Apple RED\n$`)
	if shown := term.Run("copsh history apple"); !rows.MatchString(shown) {
		t.Errorf("at the prompt: %q", shown)
	}
	term.Check("copsh history --json pear | cat", "[]\n")
	term.Check("env copsh history --json plum", "[]\n")
}

func TestCopshHistoryRefusesBadArguments(t *testing.T) {
	h := newHome(t)
	for args, message := range map[string]string{
		"--since soon":    `"soon" for flag -since: WHEN is`,
		"--since":         "needs an argument",
		"--nope":          "not defined",
		"--import --json": "usage: copsh history",
	} {
		result := h.Run("", harness.Copsh, strings.Fields("history "+args)...)
		harness.Equal(t, args, result.Status, 2)
		harness.Contains(t, result.Stderr, message)
	}
	h.Write(".local/state/copsh/copsh.db", strings.Repeat("not a database", 100))
	result := h.Run("", harness.Copsh, "history", "--json")
	harness.Equal(t, "with a damaged store", fmt.Sprint(result.Status, result.Stdout), "1")
	harness.Contains(t, result.Stderr, "copsh.db", "not a database")
}

func TestCopshHistoryIsQuietOnAClosedPipe(t *testing.T) {
	h := newHome(t)
	h.Write(".zsh_history", strings.Repeat("echo \x1b[2J "+strings.Repeat("long ", 100)+"\\\nrow\n", 1000))
	h.Run("", harness.Copsh, "history", "--import")
	for _, shell := range []string{"/bin/sh", harness.Copsh} {
		result := h.Run("", shell, "-c", "copsh history | head -1")
		harness.Equal(t, "errors", result.Stderr, "")
		harness.Contains(t, result.Stdout, "echo ␛[2J long", "long ↵row\n")
	}
	harness.Equal(t, "lines", len(listed(t, h)), 1000)
}

func TestAModelIsNotToldWhatCopshHistoryPrinted(t *testing.T) {
	h := newHome(t)
	server := h.Model("Nothing.")
	h.Write(".bash_history", "login tangerine\n")
	term := h.Shell()
	harness.Contains(t, term.Run("copsh history login"), "tangerine")
	term.Run("?? what was that")
	harness.Contains(t, server.Sent(1), "copsh history login")
	harness.Lacks(t, server.Sent(1), "tangerine")
}

func TestCdOffersTheUsualDirectories(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", "HISTCONTROL=ignorespace")
	h.Prepare(`mkdir -p rare/api 'my $work/api' gone/api hidden/api start typo/apis`)
	term := h.Shell()
	for _, line := range []string{
		"cd ~/my*/api", ": 1", ": 2", ": 3", "cd ~/gone/api", ": 4", ": 5", "cd ~/rare/api",
		" cd ~/hidden/api", " : 6", " cd ~/rare/api", "cd ~/start; rmdir ~/gone/api",
	} {
		term.Run(line)
	}
	term.Type("cd api\r")
	menu := term.Dismiss()
	harness.Contains(t, menu, "1  cd ~/'my $work/api'", "2  cd ~/rare/api")
	harness.Lacks(t, menu, "gone", "hidden")
	term.Check("pwd", h.Dir+"/start\n")

	term.Run("cd ~/typo")
	term.Type("pushd api\r")
	harness.Contains(t, term.Dismiss(), "1  pushd apis", "2  pushd ~/'my $work/api'")

	term.Run("cd")
	term.Type("cd api\r")
	term.Choose("cd 'my $work/api'")
	term.Prompt()
	term.Check("pwd", h.Dir+"/my $work/api\n")

	// That it has worked before does not keep a directory on offer once it has gone.
	term.Run("cd; rmdir my*/api")
	term.Type("cd api\r")
	harness.Lacks(t, term.Dismiss(), "$work")

	term.Run("cd ~/start; CDPATH=~/rare")
	term.Check("cd api", h.Dir+"/rare/api\n")
}

func TestZoxidesCdGetsNoUsualDirectory(t *testing.T) {
	harness.Need(t, "zoxide")
	h := newHome(t)
	h.Prepare("mkdir -p work/api start")
	term := h.Shell()
	term.Run("cd work/api")
	term.Run(`cd ~/start; eval "$(zoxide init bash --cmd cd)"`)
	shown := term.Run("cd api")
	harness.Contains(t, shown, "no match found")
	harness.Lacks(t, shown, "work/api")
}

func TestCopshHistoryReadsBashsFileBeforeTheFirstStart(t *testing.T) {
	h := newHome(t)
	h.Write(".bash_history", "#1500000000\necho bash\n")
	harness.Equal(t, "with no store", listedTexts(t, h), "echo bash")
	harness.Equal(t, "a store was made", h.Exists(".local/state/copsh"), false)
	h.Write(".zsh_history", ": 1400000000:0;echo early\n: 1600000000:0;echo late\n")
	importHistories(h)
	harness.Equal(t, "after an import", listedTexts(t, h), "echo late|echo bash|echo early")
	h.Setenv("TZ=UTC")
	// The columns that no line fills are left out.
	h.Shell().Check("copsh history bash", "2017-07-14 02:40  echo bash\n")
}

func TestHistoriesMayEndTheirLinesWithCR(t *testing.T) {
	h := newHome(t)
	h.Write(".bash_history", "#1500000001\recho b1\r#1500000002\recho b2\r")
	h.Write(".zsh_history", ": 1500000003:0;echo z1\r: 1500000004:0;echo z2\r")
	h.Write(".local/share/fish/fish_history", "- cmd: f1\r  when: 1500000005\r- cmd: f2\r  when: 1500000006\r")
	importHistories(h)
	h.Shell()
	harness.Equal(t, "the lines", listedTexts(t, h), "f2|f1|echo z2|echo z1|echo b2|echo b1")
}
