package shell_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

// These tests run the real rm, mv and git, and only on files that they have made in a scratch home.

const undoStore = ".local/state/copsh/undo"

// undoHome returns a home with a repository named p, in which kept is committed and work is not.
func undoHome(t *testing.T) *harness.Home {
	harness.Need(t, "git")
	h := newHome(t)
	h.Setenv("COPSH_ASSIST=false")
	h.Prepare(`git init -q p; cd p; echo committed >kept; printf '*.log\nbuild/\n' >.gitignore
		git add .; git commit -qm first; echo 'my only copy' >work`)
	return h
}

// undoShell starts a shell in the repository, on a terminal that is wide enough for any line.
func undoShell(h *harness.Home) *harness.Terminal {
	term := h.Shell()
	term.Resize(500, 60)
	term.Run("cd p")
	return term
}

// storedCopies counts how often a text occurs in the checkpoints' files.
func storedCopies(t *testing.T, h *harness.Home, text string) (count int) {
	t.Helper()
	_ = filepath.WalkDir(filepath.Join(h.Dir, undoStore), func(path string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path) // a directory has none
		count += strings.Count(string(content), text)
		return nil
	})
	return count
}

func countCheckpoints(h *harness.Home) int {
	return strings.Count(h.Run("", "copsh", "undo", "--list").Stdout, "\n")
}

func TestUndoShowsAsksAndCanBeUndone(t *testing.T) {
	h := undoHome(t)
	term := undoShell(h)
	term.Check("rm work", "Saved work · copsh undo brings it back\n")
	harness.Lacks(t, term.Run("copsh output"), "Saved")

	term.Type("copsh undo\r")
	term.Expect("rm work", "restore   work", "cannot undo a commit, a push", "Go ahead?")
	term.Type("n")
	term.Prompt()
	harness.Equal(t, "restored after no", h.Exists("p/work"), false)

	refused := h.Run("", "copsh", "undo")
	harness.Equal(t, "status with no terminal", refused.Status, 1)
	harness.Contains(t, refused.Stderr, "--yes")
	harness.Equal(t, "restored with no terminal", h.Exists("p/work"), false)

	term.Type("copsh undo\r")
	term.Expect("Go ahead?")
	term.Type("y")
	term.Prompt()
	harness.Equal(t, "work", h.Read("p/work"), "my only copy\n")

	harness.Contains(t, term.Run("copsh undo --yes"), "undo of: rm work", "remove    work")
	harness.Equal(t, "there after the second undo", h.Exists("p/work"), false)
	harness.Contains(t, term.Run("copsh undo --list 3"), "deleted   work")
	term.Run("copsh undo 3 --yes")
	harness.Equal(t, "work", h.Read("p/work"), "my only copy\n")
	harness.Equal(t, "copies", storedCopies(t, h, "my only copy"), 1)
	harness.Contains(t, term.Run("copsh undo 9"), "no checkpoint 9")
	harness.Contains(t, term.Run("copsh undo 0"), "N must be a number")

	term.Run("copsh undo --clear")
	harness.Equal(t, "copies after --clear", storedCopies(t, h, "my only copy"), 0)
	harness.Contains(t, term.Run("copsh undo; echo status $?"), "nothing to undo", "status 1")
}

func TestTheDimLineIsOnlyForWorkThatIsNowhereElse(t *testing.T) {
	h := undoHome(t)
	term := undoShell(h)
	term.Check("rm kept", "")
	term.Check("git checkout -q kept; mv work moved", "")
	h.Write("p/twin", "committed\n")
	term.Check("rm twin", "")
	term.Check("echo x >new; echo x >a.log; echo y >a.log; rm a.log; rm -f nothing", "")
	harness.Equal(t, "checkpoints", countCheckpoints(h), 3)

	// It goes into neither the redirection nor the pipe, and the command's status and $_ are as in bash.
	h.Write("p/kept", "changed\n")
	term.Check(`rm moved nothing 2>~/errors; echo $? $_; git reset -q --hard 2>&1 | cat >~/piped`,
		"1 nothing\nSaved kept, moved · copsh undo brings them back\n")
	harness.Lacks(t, h.Read("errors")+h.Read("piped"), "Saved")
	harness.Contains(t, term.Run("copsh undo --yes"), "cannot be undone: git reset (HEAD and the index)")
	harness.Equal(t, "kept", h.Read("p/kept"), "changed\n")
}

func TestUndoSeesCommandsWhereverTheyStand(t *testing.T) {
	h := undoHome(t)
	h.Stub("sudo", `[ "$1" = -n ] && shift; exec "$@"`)
	h.Prepare("cd p; mkdir sub; git config alias.wipe 'clean -fq'")
	term := undoShell(h)
	term.Run(`alias del='rm -f'; wipe() { : >"$1"; }`)
	before := readTree(t, h.Dir+"/p")
	for _, line := range []string{
		"del w*", "wipe work", "sudo -n rm work", "command rm work", "env --chdir=sub rm ../work", "(exec rm work)",
		"cd; rm p/work; cd p", "cd; git -C p clean -fq; cd p", "git wipe", "echo `rm work`", "cat <(rm work)",
		"eval 'rm work'", "ls work | while read f; do rm $f; done", "perl -pi.old -e s/my/a/ work",
		"dd status=none if=kept of=work", "find . -name work -exec mv {} sub ';'", "cp kept kept2 && mv kept2 work",
		"mkdir -p x/y; touch x/z; mv work x/y", "ln -s work link; echo through >link", "copsh run 'rm work'",
	} {
		term.Run(line)
		harness.Equal(t, "changed by "+line, h.Read("p/work") != "my only copy\n", true)
		checkTree(t, line+"\n"+term.Run("copsh undo --yes"), h.Dir+"/p", before)
	}
	// The line's own checkpoint counts, but not the file that undo prints to.
	h.Write("p/report", "old")
	term.Run("rm work; copsh undo --yes >report")
	harness.Equal(t, "work", h.Read("p/work"), "my only copy\n")
}

func TestUndoCoversJobsInTheBackground(t *testing.T) {
	h := undoHome(t)
	h.Prepare("mkfifo go")
	term := undoShell(h)
	term.Run("rm kept; { read <~/go; echo late; } >work &")
	term.Run("echo >~/go; wait")
	harness.Equal(t, "work", h.Read("p/work"), "late\n")
	term.Run("copsh undo --yes 2; copsh undo --yes 2")
	harness.Equal(t, "files", h.Read("p/kept")+h.Read("p/work"), "committed\nmy only copy\n")

	// Another process can undo a job's work while the shell stands at its prompt.
	term.Run("rm work &")
	term.Until("rm has run", func() bool { return !h.Exists("p/work") })
	harness.Equal(t, "status", h.Run("", "copsh", "undo", "--yes").Status, 0)
	harness.Equal(t, "work", h.Read("p/work"), "my only copy\n")
}

func TestAFileThatHasChangedSinceIsLeftAlone(t *testing.T) {
	h := undoHome(t)
	h.Prepare("mkdir p/dir elsewhere; echo inner >p/dir/f")
	term := undoShell(h)
	term.Run("rm -r work kept dir")
	h.Prepare("echo newer >p/work; ln -s ../elsewhere p/dir")

	result := h.Run("", "copsh", "undo", "--yes")
	harness.Equal(t, "status", result.Status, 1)
	harness.Equal(t, "files", h.Read("p/work")+h.Read("p/kept"), "newer\ncommitted\n")
	harness.Equal(t, "written through the link", h.Exists("elsewhere/f"), false)
	_, rest, _ := strings.Cut(result.Stderr, "work is left alone: it has changed since\n  saved copy: ")
	saved, _ := os.ReadFile(strings.TrimSpace(rest))
	harness.Equal(t, "the saved copy", string(saved), "my only copy\n")
}

func TestWhatIsNeverSaved(t *testing.T) {
	h := undoHome(t)
	h.Prepare(`cd p; mkdir -p d/build; echo PASS=hush1 >d/.env; echo hush2 >d/build/out; echo hush3 >d/a.log
		echo plain >d/f; echo hush4 >~/outside; head -c 11000000 /dev/zero >big`)
	term := undoShell(h)
	harness.Contains(t, term.Run("rm -r d ~/outside"), "Saved d/f", "not saved", "d/.env (may hold secrets)",
		"d/a.log, d/build (ignored)", "~/outside (outside a git work tree)")
	harness.Equal(t, "copies", storedCopies(t, h, "hush"), 0)
	harness.Contains(t, term.Run("copsh undo --yes"), "not saved d/.env")

	// What has only been renamed needs no copy, and undo never removes what it cannot keep.
	h.Prepare("cd p; echo PASS=hush5 >d/.env; mkdir d/build; echo hush6 >d/build/out")
	before := readTree(t, h.Dir+"/p")
	term.Check("mv d e; mv big kept", "")
	after := readTree(t, h.Dir+"/p")
	checkTree(t, term.Run("copsh undo --yes"), h.Dir+"/p", before)
	checkTree(t, term.Run("copsh undo --yes"), h.Dir+"/p", after)
	harness.Equal(t, "copies", storedCopies(t, h, "hush"), 0)
	term.Run("cp kept work")
	harness.Contains(t, term.Run("copsh undo --yes"), "over 10 MB, and would be lost", "saved copy")
	term.Check("rm kept", "copsh has not saved kept (over 10 MB)\n")
}

func TestShredLeavesNoCopy(t *testing.T) {
	harness.Need(t, "shred")
	h := undoHome(t)
	term := undoShell(h)
	for _, line := range []string{
		"shred -u s", "sed -i s/$/x/ s; shred s; rm s kept", "echo s | xargs shred -u", "find s -exec shred {} +",
	} {
		h.Write("p/s", "hush\n")
		term.Run("sed -i s/$/2/ s")
		harness.Equal(t, "copies before "+line, storedCopies(t, h, "hush"), 1)
		term.Run(line)
		harness.Equal(t, "copies after "+line, storedCopies(t, h, "hush"), 0)
	}
}

func TestTheLossOfARepositoryIsNamed(t *testing.T) {
	term := undoShell(undoHome(t))
	term.Check("touch .git/index.lock; rm .git/index.lock", "")
	term.Check("rm -rf .git", "copsh has not saved .git (git's own files)\n")
}

func TestCheckpointsArePrivate(t *testing.T) {
	h := undoHome(t)
	h.Setenv("API_TOKEN=s3cr3t-value-0123", "HISTCONTROL=ignorespace")
	h.Prepare(`git init -q .; echo 1 >p/hidden-name; printf x >p/"$(printf 'odd\n\033[2J\377')"`)
	term := undoShell(h)
	term.Run("umask 0")
	harness.Lacks(t, term.Run("rm odd*; : s3cr3t-value-0123"), "\x1b")
	term.Run(" rm hidden-name; : whisper")
	harness.Contains(t, term.Run("copsh undo --list"), "(a private line)", "$API_TOKEN")
	harness.Equal(t, "leaks", storedCopies(t, h, "whisper")+storedCopies(t, h, "s3cr3t"), 0)
	term.Run("copsh undo --yes 2")
	harness.Equal(t, "the odd name", h.Read("p/odd\n\x1b[2J\xff"), "x")
	for path, state := range readTree(t, filepath.Join(h.Dir, undoStore)) {
		if !strings.HasPrefix(state, "drwx------") && !strings.HasPrefix(state, "-rw-------") {
			t.Errorf("%s has mode %.10s", path, state)
		}
	}

	// The home is a work tree too, and the store is in it.
	term.Run("cd; echo p/work | xargs rm")
	harness.Lacks(t, term.Run("copsh undo --list 1"), ".local")
}

func TestScriptsAndHooksSaveNothing(t *testing.T) {
	h := undoHome(t)
	h.Prepare("cd p; for f in 1 2 3 4 5; do echo text >$f; done; echo 'rm 2' >~/script")
	h.Run("", "copsh", "-c", "cd p; rm 1")
	term := undoShell(h)
	term.Run("copsh ~/script; PROMPT_COMMAND='rm -f 3'")
	term.Run("COPSH_UNDO=false rm 4; copsh config set undo false; rm 5")
	harness.Equal(t, "files left", h.Prepare("ls p"), "kept\nwork\n")
	harness.Equal(t, "has a store", h.Exists(undoStore), false)
}

func TestNoHookOrFilterRunsAndBytesAreExact(t *testing.T) {
	h := undoHome(t)
	// There are more files than are copied as a precaution, so that git's own blobs are used.
	h.Prepare(`cd p; mkdir d; git config core.autocrlf true
		git config filter.upper.clean 'echo ran >>~/ran; tr a-z A-Z'; echo '*.up filter=upper' >.gitattributes
		for i in $(seq 250); do printf "$i\r\n\r\n" >d/$i.crlf; echo $i >d/$i.lf; echo low$i >d/$i.up; done
		printf 'a\r\nb\n' >d/mixed; find d -type f -exec touch -t 202001010000 {} +
		git add . 2>&1; git commit -qm second; git gc -q
		git config core.fsmonitor 'echo ran >>~/ran; false'; rm ~/ran`)
	top := h.Dir + "/p"
	before := readTree(t, top)
	gitBefore := readTree(t, top+"/.git/objects")
	// A fix has more time than a typed command, which a slow machine needs here.
	h.Setenv("COPSH_ASSIST=true")
	h.Model("```bash\nsh -c 'find d -type f -delete; mkdir made; echo new >made/f; chmod 600 kept'\n```")
	term := undoShell(h)
	term.Type("?? tidy up\r")
	term.Choose("sh -c")
	term.Until("it runs or asks", func() bool { return h.Exists("p/made/f") || strings.Contains(term.Recent(), "yes") })
	if !h.Exists("p/made/f") {
		term.Type("yes\r")
	}
	term.Prompt()
	harness.Equal(t, "deleted", h.Exists("p/d/mixed"), false)
	harness.Equal(t, "copies of a file that did not change", storedCopies(t, h, "my only copy"), 0)
	checkTree(t, term.Run("copsh undo --yes"), top, before)
	checkTree(t, "git's objects", top+"/.git/objects", gitBefore)
	harness.Equal(t, "a filter or a hook ran", h.Exists("ran"), false)
}

func TestAStoreThatFailsNeverStopsACommand(t *testing.T) {
	h := undoHome(t)
	h.Prepare("cd p; for f in 1 2 3; do echo text$f >$f; done")
	term := undoShell(h)
	term.Run("rm 1")
	h.Prepare("for f in " + undoStore + "/*/contents/*; do echo other >$f; done")
	harness.Contains(t, term.Run("copsh undo --yes; echo status $?"), "saved copy is damaged", "status 1")
	harness.Equal(t, "restored from a damaged copy", h.Exists("p/1"), false)
	h.Prepare("for f in " + undoStore + "/*/records/*; do echo nonsense >$f; done")
	harness.Contains(t, term.Run("copsh undo --yes"), "is damaged")
	harness.Contains(t, term.Run("rm 2"), "Saved 2")

	h.Prepare("rm -r " + undoStore + "; echo in the way >" + undoStore)
	harness.Contains(t, term.Run("rm 3; echo status $?"), "status 0", "has not saved")
	harness.Equal(t, "3 is there", h.Exists("p/3"), false)
	term.Run("copsh undo --clear")
	harness.Contains(t, term.Run("rm work"), "Saved work")

	h.Prepare("find " + undoStore + " -exec touch -t 202001010000 {} +")
	harness.Equal(t, "checkpoints after 7 days", countCheckpoints(h), 0)
	harness.Equal(t, "copies after 7 days", storedCopies(t, h, "my only copy"), 0)
}

func TestACommandThatIsStoppedAndResumedIsCovered(t *testing.T) {
	h := undoHome(t)
	term := undoShell(h)
	term.Type("rm -i work\r")
	term.Expect("remove regular file")
	term.Type("\x1a")
	term.Prompt()
	term.Type("fg\ry\n")
	harness.Contains(t, term.Prompt(), "Saved work")
	term.Run("copsh undo --yes")
	harness.Equal(t, "work", h.Read("p/work"), "my only copy\n")
}

func TestARepositoryInsideAnIgnoredFolderIsCovered(t *testing.T) {
	h := undoHome(t)
	h.Prepare("git init -q; echo '*' >.gitignore")
	term := undoShell(h)
	term.Check("git clean -qf", "Saved work · copsh undo brings it back\n")
}

func TestSavingDoesNotChangeWhatFindPicks(t *testing.T) {
	h := undoHome(t)
	h.Prepare("touch -t 202001010000 p/work")
	undoShell(h).Run("find . -name work -atime +30 -delete")
	harness.Equal(t, "work is there", h.Exists("p/work"), false)
}
