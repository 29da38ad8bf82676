package context

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"copsh/internal/copilot/rule"
	"copsh/internal/copilot/transcript"
	"copsh/internal/dev/harness"
	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
	"copsh/plugins"
)

// bareShell has no variables, commands or definitions.
type bareShell struct{ rule.Shell }

func (bareShell) Get(string) string                          { return "" }
func (bareShell) IsCommandWord(string) bool                  { return false }
func (bareShell) Definition(string) (alias, function string) { return "", "" }

// situationAfter returns a situation in which some lines have each printed the same, and the last but one has failed.
func situationAfter(dir workdir.Dir, lines int, output string) Situation {
	var kept transcript.Transcript
	for i := range lines {
		var buffer transcript.Buffer
		_, _ = buffer.Write([]byte(output))
		entry := transcript.Entry{Line: fmt.Sprint("make step", i), Dir: string(dir)}
		if i == lines-2 {
			entry.Status = 2
		}
		kept.Add(entry, &buffer)
	}
	here := cmdline.Command{Dir: dir, Env: []string{"PATH=" + os.Getenv("PATH"), "HOME=/nonexistent"}}
	return Situation{Topic: "why did the json tests fail", Here: here, Shell: bareShell{}, Lines: kept.Entries()}
}

func TestABriefingKeepsToItsBudgetAndMasksBeforeCutting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	b := Builder{Masker: testMasker{}, IncludeProject: true}
	dir := dirWith(t, map[string]string{"a\x1b[2Jb": "", testSecret: ""})
	for range 100 {
		piece := strings.Repeat("é", random.IntN(40)) + testSecret + []string{" ", "\n"}[random.IntN(2)]
		situation := situationAfter(dir, 2+random.IntN(20), strings.Repeat(piece, random.IntN(1000)))
		budget := random.IntN(MaxBriefing)
		text := b.Brief(situation, budget).Text
		if len(text) > budget || !utf8.ValidString(text) {
			t.Fatalf("with a budget of %d, got %d bytes: %q", budget, len(text), text)
		}
		harness.Lacks(t, text, "made-up", "-value", "\x1b")
	}
}

func TestTheMostUsefulIsKeptWhenRoomIsShort(t *testing.T) {
	situation := situationAfter(dirWith(t, nil), 30, "the start\n"+strings.Repeat("filler\n", 9000)+"the end\n")
	b := Builder{Masker: testMasker{}, IncludeProject: true}
	short := b.Brief(situation, 3000)
	firstParts := strings.Join(short.Contents[:3], ", ")
	harness.Equal(t, "the parts", firstParts, "15 recent lines, last output, latest failure")
	harness.Lacks(t, short.Text, "OS: ")
	whole := b.Brief(situation, MaxBriefing).Text
	harness.Contains(t, whole, "`make step28` [exit 2]. Its output:\nthe start\n", "the end\n", "OS: ")
}

func TestToolsAreToldApartWithoutRunningThem(t *testing.T) {
	dir := dirWith(t, nil)
	for name, target := range map[string]string{"sed": "gsed", "find": "busybox", "tar": "bsdtar", "date": "plain"} {
		if err := os.WriteFile(dir.Path(target), nil, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(target, dir.Path(name)); err != nil {
			t.Fatal(err)
		}
	}
	here := cmdline.Command{Dir: dir, Env: []string{"PATH=" + string(dir)}}
	harness.Equal(t, "macOS", toolFlavours(here, "darwin"), "GNU sed; BSD date, tar; BusyBox find")
	harness.Equal(t, "Linux", toolFlavours(here, "linux"), "GNU sed, date; BSD tar; BusyBox find")
}

func TestMentions(t *testing.T) {
	dir := dirWith(t, map[string]string{"a.txt": "", "it's here": "", "a.txt,": "", "b.go": "", "$x": ""})
	for text, want := range map[string]string{
		"@a.txt":                          "a.txt",
		"is @a.txt. Or @b.go?":            "a.txt|b.go",
		"@a.txt, with its comma":          "a.txt,",
		"`@b.go:12-20` and @b.go's":       "b.go",
		`@"it's here" or @it\'s\ here`:    "it's here",
		`@$x @~/b.go`:                     "$x|~/b.go",
		"me@a.txt @ @... @. @nobody @@ x": "",
	} {
		var names []string
		for _, mention := range Mentions(text, dir, string(dir)) {
			names = append(names, mention.Name)
		}
		harness.Equal(t, text, strings.Join(names, "|"), want)
	}
}

// BenchmarkBrief gathers a briefing after a failing test, with a full transcript, in repositories of two sizes.
func BenchmarkBrief(b *testing.B) {
	const prepare = `git init -q; for d in $(seq $1); do mkdir d$d; (cd d$d; touch $(seq -f f%g.js 100)); done
		echo '{"scripts": {"test": "node --test"}}' >package.json
		echo 'exports.total = function total(a, b) { return a - b }' >cart.js
		printf '%s\n' 'const {total} = require("./cart")' 'test("adds", () => {' ' total(1, 2)' '})' >cart.test.js
		git add .; git -c user.name=a -c user.email=a@example.com commit -qm start; echo >>cart.js`
	for _, folders := range []int{1, 1000} {
		b.Run(fmt.Sprint(folders*100, " files"), func(b *testing.B) {
			command := exec.Command("sh", "-ec", prepare, "sh", fmt.Sprint(folders))
			command.Dir = b.TempDir()
			if output, err := command.CombinedOutput(); err != nil {
				b.Fatal(err, string(output))
			}
			output := strings.Repeat("\x1b[32mok\x1b[0m a test that has passed (12 ms)\r\n", 3000)
			output += "at cart.test.js:3:2\r\n"
			situation := situationAfter(workdir.Dir(command.Dir), 200, output)
			builder := Builder{Masker: &secret.Masker{}, Plugins: plugins.All(), IncludeProject: true}
			situation.Here.Env = append(situation.Here.Env, "XDG_CACHE_HOME="+b.TempDir())
			for b.Loop() {
				builder.Brief(situation, MaxBriefing)
			}
		})
	}
}
