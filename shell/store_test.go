package shell_test

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

const storeFile = ".local/state/copsh/copsh.db"

// withSample returns a home that has what a release has stored.
func withSample(t *testing.T, sample string) *harness.Home {
	h := newHome(t)
	files, _ := filepath.Glob(sample + "/*")
	for _, file := range files {
		h.Copy(file, ".local/state/copsh/"+filepath.Base(file))
	}
	h.Prepare("mkdir -p .config/copsh; cp .local/state/copsh/*.yaml .config/copsh; chmod 600 .local/state/copsh/*")
	return h
}

// Each directory of testdata/released was written by a release, from the same few lines. Later ones have to open all.
func TestWhatAReleaseHasStoredOpensWhole(t *testing.T) {
	samples, _ := filepath.Glob("testdata/released/*")
	harness.Equal(t, "there are samples", len(samples) > 0, true)
	for _, sample := range samples {
		t.Run(sample, func(t *testing.T) {
			h := withSample(t, sample)
			h.Stub("deploy", `test -e ready || { echo "the stage is cold" >&2; exit 3; }`)
			h.Stub("git", "")
			term := h.Shell()
			harness.Contains(t, term.Run("history"), "echo from bash\n", "echo 'é\nsecond line'\n",
				"touch ready && deploy\n")
			expectSuggestion(term, "echo fr", "echo from bash")
			harness.Contains(t, term.Run("copsh errors"), "→ touch ready && deploy  ✓", "Never corrected: gti")
			harness.Contains(t, term.Run("copsh config"), "provider: openai-compatible", "plugins: git, files",
				"max_fix_attempts: 5", "chat_token_budget: 9000")
			harness.Lacks(t, term.Run("copsh doctor"), "✗")
			term.Type("deploy\r")
			term.Choose("touch ready && deploy  ✓ worked before")
			harness.Contains(t, term.Prompt(), "✓ fixed")
			harness.Lacks(t, term.Screen(), "⚠")
			model := h.Model("Hm.")
			if h.Exists(keyFile) {
				h.Run("", harness.Copsh, "ask", "why")
				harness.Equal(t, "the key", model.Requests()[0].Header.Get("Authorization"), "Bearer made-up-key")
			}
		})
	}
}

func execute(t *testing.T, h *harness.Home, statement string) *sql.DB {
	db, err := sql.Open("sqlite", h.Dir+"/"+storeFile)
	if err == nil {
		db.SetMaxOpenConns(1)
		_, err = db.Exec(statement)
	}
	if err != nil {
		t.Fatal(err)
	}
	return db
}

func TestABadStoreCostsAWarning(t *testing.T) {
	harness.Slow(t)
	for name, c := range map[string]struct {
		spoil           func(*testing.T, *harness.Home)
		warning, remedy string
	}{
		"newer": {func(t *testing.T, h *harness.Home) {
			execute(t, h, "PRAGMA user_version = 99").Close()
		}, "a newer copsh", "install the newer"},
		"corrupt": {func(_ *testing.T, h *harness.Home) {
			const page = 4096
			content := h.Read(storeFile)
			h.Write(storeFile, content[:page]+strings.Repeat("\xff", len(content)-page))
		}, "malformed", "move it aside"},
		"locked": {func(t *testing.T, h *harness.Home) {
			db := execute(t, h, "BEGIN IMMEDIATE")
			t.Cleanup(func() { db.Close() })
		}, "locked", "fuser"},
	} {
		t.Run(name, func(t *testing.T) {
			h := withSample(t, "testdata/released/0.1.0")
			c.spoil(t, h)
			// Closing the file in this process would drop its lock.
			before := h.Prepare("cksum " + storeFile)
			term := h.Shell()
			harness.Contains(t, term.Run("echo $((6 * 7))"), "42\n")
			term.Type("ls absent\r")
			term.Dismiss()
			harness.Contains(t, term.Run("\x1b[A\x1b[A"), "42\n")
			harness.Contains(t, strings.ReplaceAll(term.Screen(), "\n", ""), c.warning)
			harness.Equal(t, "warnings", strings.Count(term.Screen(), "⚠"), 1)
			term.Type("exit\r")
			harness.Equal(t, "status", term.Wait(), 0)
			harness.Contains(t, h.Run("", harness.Copsh, "doctor").Stdout, c.remedy)
			harness.Equal(t, "the file", h.Prepare("cksum "+storeFile), before)
		})
	}
}

// onOwnDisk starts a shell whose store lies in ~/disk/copsh, on a file system that only it sees. mount is the
// arguments that make that, and setup a script that runs before the shell.
func onOwnDisk(t *testing.T, h *harness.Home, mount, setup string) *harness.Terminal {
	harness.Need(t, "unshare")
	h.Prepare("mkdir disk")
	mount = "mount " + mount + " none disk"
	if h.Run("", "unshare", "-rm", "sh", "-c", mount).Status != 0 {
		t.Skip("this system lets nobody mount a small disk")
	}
	term := h.Start("unshare", "-rm", "sh", "-c", mount+"\n"+setup+"\nXDG_STATE_HOME=$PWD/disk exec copsh")
	term.Prompt()
	return term
}

const (
	smallDisk  = "-t tmpfs -o size=1m"
	copyStore  = "cp -a .local/state/copsh disk"
	fillDisk   = "cat /dev/zero >disk/filler 2>/dev/null || :"
	emptyDisk  = "rm disk/filler*"
	fetchStore = "mkdir -p .local/state; rm -rf .local/state/copsh; cp -a disk/copsh .local/state"
)

func TestAStoreOnAFullDiskIsKept(t *testing.T) {
	harness.Slow(t)
	h := withSample(t, "testdata/released/0.1.0")
	term := onOwnDisk(t, h, smallDisk, copyStore+"; "+fillDisk)
	harness.Contains(t, term.Run("echo $((6 * 7))"), "42\n")
	harness.Contains(t, strings.ReplaceAll(term.Screen(), "\n", ""), "history is not being saved")
	harness.Contains(t, strings.ReplaceAll(term.Run("copsh doctor"), "\n", ""), "no space left")
	term.Check("cmp disk/copsh/copsh.db "+storeFile+" && "+emptyDisk, "")
	harness.Contains(t, term.Run("copsh errors"), "touch ready && deploy")
	harness.Contains(t, term.Run("history | cut -c8-"), "touch ready && deploy\n", "echo $((6 * 7))\ncopsh doctor\n")
}

func TestLinesAreSavedOnceAFullDiskHasRoom(t *testing.T) {
	harness.Slow(t)
	for _, c := range []struct {
		name, mount, setup, fill string
	}{
		{"filled later", smallDisk, "", fillDisk},
		{"full before there is a store", smallDisk, fillDisk, ":"},
		{"full at the start", smallDisk, copyStore + "; " + fillDisk, ":"},
		{"no room for a file", "-t tmpfs -o nr_inodes=20", "touch $(seq -f disk/filler%g 20) 2>/dev/null", ":"},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := withSample(t, "testdata/released/0.2.0")
			term := onOwnDisk(t, h, c.mount, c.setup)
			term.Run(c.fill)
			for _, line := range []string{": one", ": secret", "history -d -2", "! :"} {
				term.Run(line)
			}
			term.Check(emptyDisk, "")
			term.Check(": two", "")
			term.Check(fetchStore, "")
			harness.Equal(t, "warnings", strings.Count(term.Screen(), "⚠"), 1)
			lines := stored(t, h, "line || ' → ' || ifnull(status, '')")
			harness.Contains(t, lines, c.fill+" → 0\n: one → 0\nhistory -d -2 → 0\n! : → 1\n"+emptyDisk, ": two → 0\n")
		})
	}
}

func TestFailuresAreRememberedOnceAFullDiskHasRoom(t *testing.T) {
	harness.Slow(t)
	term := onOwnDisk(t, newHome(t), smallDisk, fillDisk)
	term.Type("mkdir while/full\r")
	term.Dismiss()
	term.Check(emptyDisk, "")
	term.Type("mkdir with/room\r")
	term.Dismiss()
	harness.Contains(t, term.Run("copsh errors"), "mkdir with/room")
}

// ramfs stands in for NFS: copsh knows neither to be local.
func TestAStoreOnASharedFileSystemHasNoWriteAheadLog(t *testing.T) {
	h := withSample(t, "testdata/released/0.2.0")
	term := onOwnDisk(t, h, "-t ramfs", copyStore)
	harness.Contains(t, term.Run("history"), "echo from bash\n", "touch ready && deploy\n")
	harness.Contains(t, term.Run("copsh errors"), "touch ready && deploy")
	harness.Lacks(t, term.Run("copsh doctor"), "✗")
	term.Check("echo disk/copsh/copsh.db*", "disk/copsh/copsh.db\n")
	term.Check(fetchStore, "")
	harness.Contains(t, stored(t, h, "line"), "echo from bash\n", "copsh doctor\n")
	harness.Lacks(t, term.Screen(), "⚠")
}

func TestAStoreThatWasLockedAtTheStartIsUsedOnceItIsFree(t *testing.T) {
	harness.Slow(t)
	h := withSample(t, "testdata/released/0.2.0")
	lock := execute(t, h, "PRAGMA journal_mode = delete; BEGIN EXCLUSIVE")
	term := h.Shell()
	harness.Contains(t, term.Screen(), "the store is locked")
	term.Check(": one", "")
	lock.Close()
	term.Check(": two", "")
	harness.Contains(t, stored(t, h, "line"), "echo from bash\n", ": one\n: two\n")
}

func TestLinesAreSavedOnceTheStoreIsFree(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	term := h.Shell()
	lock := execute(t, h, "BEGIN IMMEDIATE")
	harness.Contains(t, term.Run(": one"), "the store is locked")
	term.Check(": two", "")
	lock.Close()
	term.Check(": three", "")
	harness.Equal(t, "the history", stored(t, h, "line"), ": one\n: two\n: three\n")
}
