package plugins_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
	"copsh/plugins"
)

// completionsIn returns what the plugins offer for the last word of a line, which may start with "cd DIR; ".
func completionsIn(h *harness.Home, line string) cmdline.Choices {
	dir := workdir.Dir(h.Dir).In("project")
	if rest, moves := strings.CutPrefix(line, "cd "); moves {
		var below string
		below, line, _ = strings.Cut(rest, "; ")
		dir = dir.In(below)
	}
	env := append([]string{"HOME=" + h.Dir, "PATH=" + h.Dir + "/.stubs"}, strings.Fields(h.Read("env"))...)
	return plugins.All().Complete(cmdline.Command{Args: strings.Split(line, " "), Dir: dir, Env: env})
}

// The cases in testdata/completions are model-written. docs/plugins.md gives their format.
func TestCompletions(t *testing.T) {
	harness.Need(t, "git")
	paths, _ := filepath.Glob("testdata/completions/*.txt")
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, section := range strings.Split("\n"+string(content), "\n### ")[1:] {
			title, body, _ := strings.Cut(section, "\n")
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txt")+"/"+title, func(t *testing.T) {
				t.Parallel()
				cases := strings.Split("\n"+body, "\n$ ")
				h := project(t, cases[0])
				for _, text := range cases[1:] {
					lines := strings.Split(strings.TrimSpace(text), "\n")
					line := strings.TrimSuffix(lines[0], "⇥")
					checkCompletions(t, lines[0], completionsIn(h, line), lines[1:])
					checkOddEndings(t, h, line)
				}
			})
		}
	}
}

// checkOddEndings completes a line that goes on in ways that nobody has thought of. Suggestions ask the plugins at
// every key, so a panic there would end the shell.
func checkOddEndings(t *testing.T, h *harness.Home, line string) {
	for _, ending := range []string{" ", "-", "-- ", "- ", "=", "--=", ":", "@", ",", "/", "..", "^", "+ ", "\xff"} {
		for _, choice := range completionsIn(h, line+ending).List {
			if choice.Word == "" {
				t.Errorf("%q offers an empty word", line+ending)
			}
		}
	}
}

func checkCompletions(t *testing.T, line string, choices cmdline.Choices, expectations []string) {
	var words, described []string
	for _, choice := range choices.List {
		words = append(words, choice.Word)
		described = append(described, choice.Word+" · "+strings.Join(strings.Fields(choice.Description), " "))
		if choice.Description == "" {
			t.Errorf("%s: %s has no description", line, choice.Word)
		}
	}
	if choices.OrFiles {
		words = append(words, "FILES")
	}
	for _, expectation := range expectations {
		sign, text, _ := strings.Cut(expectation, " ")
		holds := false
		switch sign {
		case "=":
			holds = slices.Equal(words, strings.Fields(text))
		case "+":
			holds = slices.Contains(described, text) || slices.Contains(words, text)
		case "-":
			holds = !slices.Contains(words, text)
		}
		if !holds {
			t.Errorf("%s: want %s, got %q and files: %v", line, expectation, described, choices.OrFiles)
		}
	}
}

// Git is the judge of the order, however the refs are stored.
func TestBranchesAreCompletedInGitsOrderOfRecency(t *testing.T) {
	h := project(t, `repo
		for i in 7 3 9 1 5; do
			git branch topic/$i $(GIT_COMMITTER_DATE="170000000$i +0200" git commit-tree -m "work $i" HEAD^{tree})
		done`, "git")
	for _, step := range []string{"true", "git gc -q", "git branch -f topic/3 topic/9"} {
		want := h.Prepare("cd project; " + step + "; git branch --sort=-committerdate --format='%(refname:short)'")
		var got strings.Builder
		for _, choice := range completionsIn(h, "git switch ").List {
			got.WriteString(choice.Word + "\n")
		}
		harness.Equal(t, "the branches after "+step, got.String(), want)
	}
}

func TestThousandsOfBranchesAreAllOfferedAndTheLikeliestDescribed(t *testing.T) {
	const count = 3000
	h := project(t, fmt.Sprintf(`repo; git branch zebra; git switch -q zebra; git switch -q main
		seq -f "create refs/heads/topic-%%g HEAD" 400 | git update-ref --stdin
		seq -f "$(git rev-parse HEAD) refs/heads/old-%%04g" %d >.git/packed-refs`, count-402), "git")
	describedIn := func(line string) (words []string) {
		choices := completionsIn(h, line).List
		harness.Equal(t, "the number of branches for "+line, len(choices), count)
		for _, choice := range choices {
			if strings.HasSuffix(choice.Description, " · first") {
				words = append(words, choice.Word)
			}
		}
		return words
	}
	for line, want := range map[string]string{"git switch ": "zebra", "git switch 2345": "old-2345"} {
		if !slices.Contains(describedIn(line), want) {
			t.Errorf("%s: %s is not described", line, want)
		}
	}
}
