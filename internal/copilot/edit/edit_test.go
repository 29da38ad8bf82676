package edit_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"copsh/internal/copilot/edit"
	"copsh/internal/dev/harness"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// folder is a scratch home with a project named shop in it.
type folder struct {
	t          *testing.T
	home, root string
}

func newFolder(t *testing.T, namesAndTexts ...string) folder {
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	f := folder{t: t, home: home, root: filepath.Join(home, "shop")}
	must(t, os.Mkdir(f.root, 0o755))
	for i := 0; i < len(namesAndTexts); i += 2 {
		f.write(namesAndTexts[i], namesAndTexts[i+1])
	}
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f folder) path(name string) string { return filepath.Join(f.root, name) }

func (f folder) write(name, text string) {
	must(f.t, os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	must(f.t, os.WriteFile(f.path(name), []byte(text), 0o644))
}

func (f folder) read(name string) string {
	content, _ := os.ReadFile(f.path(name))
	return string(content)
}

func (f folder) projectIn(dir string) edit.Project {
	return edit.ProjectAt(cmdline.Command{Dir: workdir.Dir(f.path(dir)), Env: []string{"HOME=" + f.home}})
}

func (f folder) project() edit.Project { return f.projectIn(".") }

func (f folder) apply(e *edit.Edit, err error) {
	f.t.Helper()
	must(f.t, err)
	must(f.t, e.Apply(0o022))
}

func fails(t *testing.T, err error, reason string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), reason) {
		t.Errorf("got the error %v, and want one with %q", err, reason)
	}
}

func TestAnEditKeepsAllThatItDoesNotName(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"LF":               {"a\nb\nc\n", "a\nB\nB\nc\n"},
		"CRLF":             {"a\r\nb\r\nc\r\n", "a\r\nB\r\nB\r\nc\r\n"},
		"mixed":            {"a\nb\r\nc\n", "a\nB\r\nB\r\nc\n"},
		"byte order mark":  {"\ufeffa\nb\n", "\ufeffa\nB\nB\n"},
		"no last line end": {"a\r\nb", "a\r\nB\r\nB"},
		"Latin-1":          {"a\nb\ncaf\xe9 \t\n", "a\nB\nB\ncaf\xe9 \t\n"},
	} {
		ways := map[string]func(edit.Project) (*edit.Edit, error){
			"place": func(p edit.Project) (*edit.Edit, error) {
				return p.Replace(edit.Replacement{Path: "f", Line: 2, Column: 1, Old: "b", New: "B\nB"})
			},
			"once": func(p edit.Project) (*edit.Edit, error) { return p.ReplaceOnce("f", "b", "B\nB") },
			"diff": func(p edit.Project) (*edit.Edit, error) { return p.Patch("--- f\n+++ f\n@@\n a\n-b\n+B\n+B\n") },
		}
		for way, makeEdit := range ways {
			t.Run(name+" by "+way, func(t *testing.T) {
				f := newFolder(t, "f", c.before)
				must(t, os.Chmod(f.path("f"), 0o751))
				f.apply(makeEdit(f.project()))
				harness.Equal(t, "text", f.read("f"), c.after)
				info, _ := os.Stat(f.path("f"))
				harness.Equal(t, "mode", info.Mode(), 0o751)
				entries, _ := os.ReadDir(f.root)
				harness.Equal(t, "files", len(entries), 1)
			})
		}
	}
}

func TestWriteMakesFoldersAndKeepsLineEnds(t *testing.T) {
	f := newFolder(t, "old", "\ufeffa\r\n")
	f.apply(f.project().Write("old", "b\nc\n"))
	harness.Equal(t, "old", f.read("old"), "\ufeffb\r\nc\r\n")

	e, err := f.project().Write("a/b/new", "")
	must(t, err)
	harness.Equal(t, "diff", e.Diff(3), "--- /dev/null\n+++ b/a/b/new\n")
	must(t, e.Apply(0o077))
	info, err := os.Stat(f.path("a/b/new"))
	must(t, err)
	harness.Equal(t, "mode", info.Mode(), 0o600)
}

func TestPythonSeesAnEditOfTheSameSize(t *testing.T) {
	harness.Need(t, "python3")
	f := newFolder(t, "cart.py", "print(5 - 2)\n")
	run := func() string {
		python := exec.Command("python3", "-E", "-c", "import cart")
		python.Dir = f.root
		output, _ := python.CombinedOutput()
		return string(output)
	}
	harness.Equal(t, "before", run(), "3\n")
	f.apply(f.project().ReplaceOnce("cart.py", "-", "+"))
	harness.Equal(t, "after", run(), "7\n")
}

func TestAnEditThroughALinkChangesItsTarget(t *testing.T) {
	f := newFolder(t, "real", "a\n")
	must(t, os.Symlink("real", f.path("link")))
	f.apply(f.project().ReplaceOnce("link", "a", "b"))
	target, _ := os.Readlink(f.path("link"))
	harness.Equal(t, "link", target, "real")
	harness.Equal(t, "text", f.read("real"), "b\n")
}

func TestWhatMayNotBeEdited(t *testing.T) {
	f := newFolder(t, "../outside", "a\n", "../shop2/f", "a\n", ".git/config", "a\n", "sub/.git", "gitdir: x\n",
		"bare/HEAD", "a\n", "bare/objects/x", "", "bare/refs/x", "", "binary", "a\x00",
		"big", strings.Repeat("a", edit.MaxFileBytes+1))
	for link, target := range map[string]string{
		"out": "../outside", "up": "..", "inner": ".git/config", "nowhere": "../none", "loop": "loop",
		"far": "../shop2",
	} {
		must(t, os.Symlink(target, f.path(link)))
	}
	must(t, syscall.Mkfifo(f.path("fifo"), 0o600))
	for name, reason := range map[string]string{
		"../outside": "outside the project", f.path("../outside"): "outside the project",
		"../shop2/f": "outside the project", "out": "outside the project", "up/new": "outside the project",
		"far/../outside": "outside the project", ".": "outside the project", "none/../../new": "cannot be reached",
		".git/config": "git's own", ".git/hooks/pre-commit": "git's own", ".GIT/config": "git's own",
		"inner": "git's own", "sub/.git": "git's own", "bare/config": "git's own",
		"nowhere": "a link to nothing", "loop": "cannot be reached", "fifo": "not a regular file",
		"sub": "not a regular file", "binary": "NUL", "big": "larger than 10 MB", "": "no file",
	} {
		_, err := f.project().Write(name, "b\n")
		fails(t, err, reason)
	}
}

func TestTheProjectIsNeverAllOfAHome(t *testing.T) {
	f := newFolder(t, "../.bashrc", "a\n", "../.ssh/config", "a\n", "../package.json", "{}", "../sum.py", "a\n",
		"go.mod", "", "cmd/go.mod", "", "cmd/x/main.go", "")
	harness.Equal(t, "root", f.projectIn("cmd/x").Root, f.root)
	for _, name := range []string{".bashrc", ".ssh/config", ".ssh/authorized_keys"} {
		_, err := f.projectIn("..").Write(name, "b\n")
		fails(t, err, "outside the project")
	}
	f.apply(f.projectIn("..").Write("sum.py", "b\n"))
	_, err := f.projectIn("../..").Write(filepath.Base(f.home)+"/sum.py", "c\n")
	fails(t, err, "outside the project")
}

func TestAStandInForASecretIsNeverWritten(t *testing.T) {
	f := newFolder(t, "f", "key = 'hunter2'\nn = 1\n")
	p := f.project()
	_, err := p.Write("f", "key = '[masked-secret]'\n")
	fails(t, err, "masked secret")

	p.FindStandIn = func(text string) string {
		if strings.Contains(text, "API_KEY") {
			return "$API_KEY"
		}
		return ""
	}
	_, err = p.Write("f", "key = '${API_KEY}'\n")
	fails(t, err, "masked secret")
	_, err = p.Patch("--- f\n+++ f\n-key = '$API_KEY'\n+KEY = '$API_KEY'\n")
	fails(t, err, "masked secret")
	f.apply(p.Patch("--- f\n+++ f\n key = '$API_KEY'\n-n = 1\n+n = 2\n"))
	harness.Equal(t, "text", f.read("f"), "key = 'hunter2'\nn = 2\n")
}

func TestAnEditIsAllOrNothing(t *testing.T) {
	const diff = "--- a\n+++ a\n-1\n+2\n--- /dev/null\n+++ new/dir/n\n+3\n--- sub/b\n+++ sub/b\n-1\n+2\n"
	for name, meddle := range map[string]func(folder) error{
		"changed": func(f folder) error { return os.WriteFile(f.path("sub/b"), []byte("9\n"), 0o644) },
		"removed": func(f folder) error { return os.Remove(f.path("sub/b")) },
		"linked away": func(f folder) error {
			return errors.Join(os.Rename(f.path("sub"), f.path("../sub")), os.Symlink("../sub", f.path("sub")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, "a", "1\n", "sub/b", "1\n")
			e, err := f.project().Patch(diff)
			must(t, err)
			must(t, meddle(f))
			fails(t, e.Apply(0o022), "sub/b has changed since")
			harness.Equal(t, "a", f.read("a"), "1\n")
			harness.Lacks(t, f.read("sub/b"), "2")
			entries, _ := os.ReadDir(f.root)
			harness.Equal(t, "files", len(entries), 2)
		})
	}
}

func TestReplaceOnceNeedsOnePlace(t *testing.T) {
	f := newFolder(t, "f", "aaa\r\nb\r\nc\r\n")
	for old, reason := range map[string]string{"aa": "2 times", "x": "is not in f", "": "is empty"} {
		_, err := f.project().ReplaceOnce("f", old, "z")
		fails(t, err, reason)
	}
	f.apply(f.project().ReplaceOnce("f", "\nb\nc", "\nd"))
	harness.Equal(t, "text", f.read("f"), "aaa\r\nd\r\n")
}

func TestArgsAreRefusedIfTheyDoNotFit(t *testing.T) {
	f := newFolder(t, "-f", strings.Repeat("a\r\n", 1000))
	e, err := f.project().Replace(edit.Replacement{Path: "-f", Old: "\r\n", New: "\n"})
	must(t, err)
	args := e.Args()
	harness.Equal(t, "words", len(args), 5)
	sum := args[1]
	for reason, bad := range map[string][]string{
		"not an edit":       {"-f", sum, "1:1", "a"},
		"are not an":        {"-f", sum, "one", "a", "b"},
		"has changed since": {"-f", "0123456789ab", "1:1", "a", "b"},
		`not have "x"`:      {"-f", sum, "1:1", "x", "b"},
		"at 5000:1":         {"-f", sum, "5000:1", "a", "b"},
		"overlap":           {"-f", sum, "1:1", "a", "b", "1:1", "a", "c"},
	} {
		_, err := f.project().FromArgs(bad)
		fails(t, err, reason)
	}
	f.apply(f.project().FromArgs(args))
	harness.Equal(t, "text", f.read("-f"), strings.Repeat("a\n", 1000))
}

// The diff that is shown, the arguments that are printed and the edit itself have to agree. git judges the diff.
func TestEveryFormOfAnEditGivesTheSameFile(t *testing.T) {
	harness.Need(t, "git")
	random := rand.New(rand.NewPCG(15, 1))
	pieces := []string{"a", "b", "--", " ", "\n", "\n", "\r\n", "é", "\xff"}
	text := func(length int) string {
		var built strings.Builder
		for range random.IntN(length) {
			built.WriteString(pieces[random.IntN(len(pieces))])
		}
		return built.String()
	}
	f := newFolder(t)
	for range 150 {
		before := []string{"", "\ufeff"}[random.IntN(2)] + text(40)
		f.write("f", before)
		file, err := f.project().Read("f")
		must(t, err)
		var replacements []edit.Replacement
		for at := random.IntN(8); at <= len(file.Text()); at += 1 + random.IntN(20) {
			old := file.Text()[at:min(at+random.IntN(4), len(file.Text()))]
			line, column := file.Place(at)
			next := edit.Replacement{Path: "f", Line: line, Column: column, Old: old, New: text(4)}
			replacements = append(replacements, next)
			at += len(old)
		}
		e, err := f.project().Replace(replacements...)
		if errors.Is(err, edit.ErrNoChange) {
			continue
		}
		f.apply(e, err)
		want := f.read("f")

		f.write("f", before)
		f.apply(f.project().FromArgs(e.Args()))
		harness.Equal(t, "by its arguments", f.read("f"), want)

		f.write("f", before)
		git := exec.Command("git", "apply", "--whitespace=nowarn")
		git.Dir = f.root
		git.Env = []string{"HOME=" + f.home, "GIT_CEILING_DIRECTORIES=" + f.home}
		git.Stdin = strings.NewReader(e.Diff(3))
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("%s for %q in %q", output, e.Diff(3), before)
		}
		harness.Equal(t, "by its diff", f.read("f"), want)
	}
}
