package shell_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// tree has the mode and the content, or the target, of all that is in a folder but .git.
type tree map[string]string

func readTree(t *testing.T, top string) tree {
	t.Helper()
	found := tree{}
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == ".git" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content := ""
		if info.Mode().IsRegular() {
			bytes, _ := os.ReadFile(path)
			content = string(bytes)
		} else if !info.IsDir() {
			content, _ = os.Readlink(path)
		}
		found[strings.TrimPrefix(path, top+"/")] = fmt.Sprintf("%v %q", info.Mode(), content)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func checkTree(t *testing.T, what, top string, want tree) {
	t.Helper()
	got := readTree(t, top)
	both := maps.Clone(got)
	maps.Copy(both, want)
	var differences []string
	for _, path := range slices.Sorted(maps.Keys(both)) {
		if got[path] != want[path] {
			differences = append(differences, fmt.Sprintf("%q: got %.60s, want %.60s", path, got[path], want[path]))
		}
	}
	if len(differences) > 0 {
		t.Fatalf("%s:\n%s", what, strings.Join(differences[:min(len(differences), 20)], "\n"))
	}
}

// undoFuzzer makes trees and lines from a few names, so that the commands often meet each other's files.
type undoFuzzer struct{ *rand.Rand }

func (f undoFuzzer) pick(choices ...string) string { return choices[f.IntN(len(choices))] }

func (f undoFuzzer) path() string {
	return f.pick("", "", "", "d/", "d/", "e/", "d/e/") + f.pick("a", "b", "c", "d", "e", "'x y'", "l")
}

// disturb returns a script that makes and changes files, links and folders.
func (f undoFuzzer) disturb(steps int) string {
	var script strings.Builder
	for range steps {
		text := fmt.Sprint("text ", f.IntN(1000))
		fmt.Fprintln(&script, f.fill(f.pick(
			"echo "+text+" >P", "echo "+text+" >P", "echo "+text+" >>P", `printf '\0\377\r\n`+text+`' >P`, "true >P",
			"mkdir -p P", "ln -s "+f.pick("a", "d", "e/b", "nowhere")+" P", "ln -P P P", "rm -f P",
			"chmod "+f.pick("700", "755", "750", "777")+" P",
		)))
	}
	return "exec 2>/dev/null\n" + script.String() + "true"
}

// fill puts a path in the place of each P.
func (f undoFuzzer) fill(template string) string {
	words := strings.Split(template, " ")
	for i, word := range words {
		if strings.TrimLeft(word, ">|&") == "P" {
			words[i] = strings.TrimSuffix(word, "P") + f.path()
		}
	}
	return strings.Join(words, " ")
}

func (f undoFuzzer) command() string {
	command := f.fill(f.pick(
		"rm -f P P", "rm -rf P", "rm -rf d/*", "rm -rf ./*", "unlink P", "rmdir P", "env rm -r P",
		"mv -f P P", "mv -f P P", "mv -f P P d", "mv -fT P P", "mv -fb P P",
		"cp -f P P", "cp -rf P P", "cp -af P P", "cp -rf d/. e", "ln -sfn a P",
		"echo new >P", "echo new >|P", "echo new &>P", ">P", "echo new | tee P P >/dev/null", "truncate -s 2 P",
		"sed -i s/text/word/ P P", "sed -i.bak 1d P", "sed -ni 2p P",
		"git reset -q --hard", "git reset -q --hard HEAD~", "git checkout -q -- .", "git checkout -q P",
		"git checkout -qf", "git checkout -q HEAD~ -- P", "git restore P", "git -C d restore .", "git restore '*a'",
		"git clean -qfd", "git clean -qf P", "git rm -qrf P", "git switch -q --discard-changes --detach HEAD~",
		"find d -delete", "find . -name a -delete", "find e -type f -exec rm {} +", "echo P P | xargs rm -rf",
		"mkdir -p P",
	))
	return strings.Replace(f.pick(
		"C", "C", "C", "C", "( C )", "x=$( C )", "for i in 1 2; do C; done", "{ C; } | cat", "(cd d && C)",
		"{ C; } & wait",
	), "C", command, 1)
}

func TestUndoGivesBackTheSameTreeAfterAnyRunOfCommands(t *testing.T) {
	h := undoHome(t)
	seeds := 30
	if harness.IsEnduranceRun() {
		seeds = 200
	} else if testing.Short() {
		seeds = 5
	}
	for seed := range seeds {
		f := undoFuzzer{rand.New(rand.NewPCG(uint64(seed), 15))}
		name := fmt.Sprint("tree", seed)
		enter := "cd " + name + "\n"
		const commit = "\ngit add -A; git commit -q --allow-empty -m more"
		h.Prepare("git init -q " + name + "; mkdir -p " + name + "/d/e")
		h.Prepare(enter + "set +e\n" + f.disturb(20) + commit + "\n" + f.disturb(8) + commit + "\n" + f.disturb(12))
		h.Write(name+"/victim", "this makes sure that there is a checkpoint")

		commands := []string{"rm -f victim"}
		for range 1 + f.IntN(5) {
			commands = append(commands, f.command())
		}
		f.Shuffle(len(commands), func(i, j int) { commands[i], commands[j] = commands[j], commands[i] })
		line := strings.Join(commands, "; ")

		// One shell for all seeds would outlive the home's time limit on a slow machine.
		term := undoShell(h)
		top := filepath.Join(h.Dir, name)
		term.Run("cd ~/" + name)
		before := readTree(t, top)
		term.Run(line)
		after := readTree(t, top)
		for i, want := range []tree{before, after, before} {
			output := term.Run("copsh undo --yes; echo status $?")
			what := fmt.Sprintf("seed %d, undo %d of %s\n%s", seed, i+1, line, output)
			checkTree(t, what, top, want)
			harness.Contains(t, what, "status 0")
		}
		term.Type("exit\r")
		term.Wait()
	}
}
