package checkpoint

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"copsh/internal/dev/harness"
)

// The tests of whole lines, with the real programs, are in package shell. These reach the limits, which those cannot.

// project is a scratch folder that passes for a repository with nothing in it.
type project struct {
	*testing.T
	dir   string
	store Store
}

func newProject(t *testing.T) project {
	home := newPlaces(Store{StateDir: "/"}).resolveDir(t.TempDir())
	p := project{T: t, dir: home + "/p"}
	p.store = Store{StateDir: home + "/state", Environ: func() []string { return []string{"HOME=" + home} }}
	p.write(".git/HEAD", "ref: refs/heads/main\n")
	return p
}

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) write(name, content string) {
	p.must(os.MkdirAll(parentOf(p.dir+"/"+name), 0o755))
	p.must(os.WriteFile(p.dir+"/"+name, []byte(content), 0o644))
}

func (p project) read(name string) string {
	content, _ := os.ReadFile(p.dir + "/" + name)
	return string(content)
}

// change saves a target within some time, calls a function, and finishes the checkpoint.
func (p project) change(target Target, limit time.Duration, do func()) Result {
	p.Helper()
	r := &Recorder{Store: p.store, ID: NewID(), Label: func() string { return "test" }, IsTask: true}
	r.places = newPlaces(p.store)
	target.Path = p.dir + "/" + target.Path
	var minor batch
	roots := r.sortTargets(Command{Targets: []Target{target}}, &minor, func() bool { return false })
	p.must(r.scan(newScan(r.places, Command{}, startClock(), limit), roots, minor))
	do()
	result, _, err := r.Finish(Ending{})
	p.must(err)
	return result
}

func (p project) undo() []Left {
	p.Helper()
	list, err := p.store.List(Caller{}, 1)
	p.must(err)
	plan, err := p.store.Plan(list[0])
	p.must(err)
	defer plan.Close()
	p.must(plan.Restore())
	return plan.Left()
}

func (p project) writeMany(dir string) {
	for i := range 2 * freeFiles {
		p.write(fmt.Sprint(dir, "/", i), fmt.Sprint("file ", i))
	}
}

func TestWithNoTimeTheFirstFilesAreSavedAndTheRestReported(t *testing.T) {
	p := newProject(t)
	p.writeMany("d")
	remove := func() { p.must(os.RemoveAll(p.dir + "/d")) }
	result := p.change(Target{Path: "d", Recursive: true, Removes: true}, 0, remove)
	harness.Equal(t, "saved", len(result.Changed), freeFiles)
	harness.Equal(t, "said", slices.Contains(result.Unsaved, Unsaved{Path: p.dir + "/d", Reason: TooSlow}), true)
}

func TestAFolderThatIsTooLargeToSaveIsRenamedBack(t *testing.T) {
	p := newProject(t)
	p.writeMany("d")
	r := &Recorder{Store: p.store, ID: NewID(), Label: func() string { return "mv d e" }}
	p.must(r.Save(Command{Targets: []Target{{Path: p.dir + "/e", Recursive: true}}}))
	source := Command{Targets: []Target{{Path: p.dir + "/d", Recursive: true, Removes: true, Moves: true}}}
	roots := r.sortTargets(source, &batch{}, func() bool { return false })
	p.must(r.scan(newScan(r.places, source, startClock(), 0), roots, batch{}))
	p.must(os.Rename(p.dir+"/d", p.dir+"/e"))
	result, _, err := r.Finish(Ending{})
	p.must(err)
	harness.Equal(t, "unsaved", len(result.Unsaved), 0)

	p.undo()
	names, _ := namesIn(p.dir + "/d")
	harness.Equal(t, "files", len(names), 2*freeFiles)
}

func TestAChangeOfTheSameSizeAndTimeIsFound(t *testing.T) {
	p := newProject(t)
	p.write("f", "one")
	p.write("same", "untouched")
	was, _ := look(p.dir + "/f")
	result := p.change(Target{WholeTree: true, Recursive: true}, time.Hour, func() {
		p.write("f", "two")
		p.must(os.Chtimes(p.dir+"/f", time.Time{}, time.Unix(0, was.Modified)))
		p.write("same", "untouched")
	})
	harness.Equal(t, "changed", fmt.Sprint(result.Changed), fmt.Sprint([]Change{{Path: p.dir + "/f", Kind: Modified}}))
	p.undo()
	harness.Equal(t, "f", p.read("f"), "one")
}

func TestAProjectOutsideGitLeavesOutWhatToolsInstall(t *testing.T) {
	p := newProject(t)
	p.must(os.RemoveAll(p.dir + "/.git"))
	p.write(".gitignore", "*.o\n")
	p.write("main.c", "before")
	result := p.change(Target{Recursive: true, Anywhere: true}, time.Hour, func() {
		for _, name := range []string{"main.c", "main.o", "target/CACHEDIR.TAG", "node_modules/x/y"} {
			p.write(name, "after")
		}
	})
	harness.Equal(t, "changed", len(result.Changed), 1)
	p.undo()
	harness.Equal(t, "main.c", p.read("main.c"), "before")
}

func TestTheOldestCheckpointsMakeRoom(t *testing.T) {
	const size = 10_000
	p := newProject(t)
	for _, letter := range []string{"a", "b", "c", "b"} {
		p.write("f", strings.Repeat(letter, size))
		p.change(Target{Path: "f"}, time.Hour, func() { p.must(os.Remove(p.dir + "/f")) })
	}
	// There is room for two contents, and three checkpoints need no more.
	p.must(p.store.sweep(3*size - 1))
	records, _ := p.store.recordNames()
	contents, _ := namesIn(p.store.path(contentsDir))
	harness.Equal(t, "records", len(records), 3)
	harness.Equal(t, "contents", len(contents), 2)
	harness.Equal(t, "left alone", len(p.undo()), 0)
}

func TestAFrameThatIsCutOffOrDamagedIsRefused(t *testing.T) {
	written := record{label: "rm \xff", changes: []change{{path: "/a\nb", before: file{mode: 0o100644}}}}
	frame := encodeFrame(written.code)
	var read record
	harness.Equal(t, "length", decodeFrame(frame, read.code), len(frame))
	harness.Equal(t, "change", read.changes[0], written.changes[0])
	for i := range frame {
		damaged := slices.Clone(frame)
		damaged[i] ^= 0x10
		harness.Equal(t, "length when damaged", decodeFrame(damaged, read.code), 0)
		harness.Equal(t, "length when cut off", decodeFrame(frame[:i], read.code), 0)
	}
}
