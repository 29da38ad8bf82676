package source

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"copsh/internal/dev/harness"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// A trial is a project with a failure, from a file in testdata:
//
//	## title
//	$ command      fails when sh runs it; "in DIR: " before it gives its directory
//	> output       is what a tool printed, for one that the tests do not install; ROOT stands for the project
//	+ text         must be in the excerpts, after the text of the + line before it
//	- text         must not be in them
//	--- path       starts a file
type trial struct {
	title, command, dir, output string
	want, avoid                 []string
	files                       map[string]string
}

func readTrials(t *testing.T, path string) (trials []*trial) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var current *trial
	file := ""
	for line := range strings.Lines(string(text)) {
		mark, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch {
		case mark == "##":
			current, file = &trial{title: rest, files: map[string]string{}}, ""
			trials = append(trials, current)
		case mark == "---":
			file = rest
		case file != "":
			current.files[file] += line
		case mark == "$":
			current.command = rest
			if placed, ok := strings.CutPrefix(rest, "in "); ok {
				current.dir, current.command, _ = strings.Cut(placed, ": ")
			}
		case mark == ">":
			current.output += rest + "\n"
		case mark == "+":
			current.want = append(current.want, rest)
		case mark == "-":
			current.avoid = append(current.avoid, rest)
		}
	}
	return trials
}

func write(t testing.TB, root string, files map[string]string) {
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// fail runs a trial's command, and returns its output.
func (trial *trial) fail(t *testing.T, c cmdline.Command) string {
	harness.Need(t, c.Args[0])
	cmd := exec.Command("sh", "-c", trial.command)
	cmd.Dir = string(c.Dir)
	cmd.Env = append(os.Environ(), "LC_ALL=C.UTF-8", "CARGO_NET_OFFLINE=true", "RUSTUP_AUTO_INSTALL=0", "GOPROXY=off",
		"GOTOOLCHAIN=local", "GOFLAGS=", "RUST_BACKTRACE=0", "CARGO_TARGET_DIR="+t.TempDir(), "MAKEFLAGS=")
	output, err := cmd.CombinedOutput()
	if err == nil {
		t.Fatalf("the command passed: %s", output)
	}
	return plaintext.FromOutput(output)
}

func TestTrials(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		for _, trial := range readTrials(t, path) {
			t.Run(stemOf(path)+"/"+trial.title, func(t *testing.T) {
				t.Parallel()
				root := filepath.Join(t.TempDir(), "my shöp")
				write(t, root, trial.files)
				c := cmdline.Command{Dir: workdir.Dir(root).In(trial.dir), Args: strings.Fields(trial.command)}
				output := strings.ReplaceAll(trial.output, "ROOT", root)
				if output == "" {
					if c.Is("go", "cargo", "javac", "java", "pytest", "g++") {
						harness.Slow(t)
					}
					output = trial.fail(t, c)
				}
				text := Excerpts(c, output, string(c.Dir), mask)
				trial.check(t, text)
				if t.Failed() {
					t.Log("the output was:\n" + output)
				}

				// The same files as an editor on Windows saves them.
				for name, content := range trial.files {
					write(t, root, map[string]string{name: "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n")})
				}
				harness.Equal(t, "with a BOM and CRLF", Excerpts(c, output, string(c.Dir), mask), text)
			})
		}
	}
}

func (trial *trial) check(t *testing.T, text string) {
	rest := text
	for _, want := range trial.want {
		_, after, found := strings.Cut(rest, want)
		if !found {
			t.Errorf("no %q in its place in:\n%s", want, text)
			break
		}
		rest = after
	}
	harness.Lacks(t, text, trial.avoid...)
	checkForm(t, text, trial.files)
}

// checkForm checks that the excerpts fit, that no line is shown twice, and that each has its right number.
func checkForm(t *testing.T, text string, files map[string]string) {
	t.Helper()
	harness.Equal(t, "whether it fits", utf8.RuneCountInString(text) <= maxChars, true)
	numbered := regexp.MustCompile(`^ *(\d+)  (.*)`)
	seen := map[string]bool{}
	path := ""
	for line := range strings.SplitSeq(text, "\n") {
		match := numbered.FindStringSubmatch(line)
		if match == nil {
			path, _, _ = strings.Cut(line, ", ")
			continue
		}
		harness.Equal(t, "whether "+line+" is shown twice", seen[path+":"+match[1]], false)
		seen[path+":"+match[1]] = true
		if content, ok := files[path]; ok {
			n, _ := strconv.Atoi(match[1])
			harness.Equal(t, path+":"+match[1], match[2], strings.Split(content, "\n")[n-1])
		}
	}
}
