package shell_test

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"copsh/internal/dev/harness"
)

func importHistories(h *harness.Home) harness.Result {
	return h.Run("", harness.Copsh, "history", "--import")
}

// expectImported fails the test unless the history has exactly some lines, the oldest first.
func expectImported(t *testing.T, h *harness.Home, want ...string) {
	t.Helper()
	var got []string
	for _, line := range slices.Backward(listed(t, h)) {
		got = append(got, line.Line)
	}
	harness.Equal(t, "the history", fmt.Sprintf("%q", got), fmt.Sprintf("%q", want))
}

func TestImportWhatZshWrote(t *testing.T) {
	harness.Need(t, "zsh")
	lines := []string{
		"echo 你好 ぁ ş", "for i in 1 2\ndo echo $i\ndone", "echo a \\\nb", `echo end\\`, `echo space\ `,
		": 12:3;echo colon", "echo 'one\n\nthree'", `\ls`,
	}
	for _, option := range []string{"extended_history", "no_extended_history"} {
		t.Run(option, func(t *testing.T) {
			h := newHome(t)
			h.Setenv("ZDOTDIR=" + h.Dir + "/zdot")
			h.Write("zdot/other", "")
			const script = `HISTSIZE=99 SAVEHIST=99; for line; print -rs -- "$line"; fc -W $ZDOTDIR/.zhistory`
			h.Run("", "zsh", append([]string{"-fio", option, "-c", script, "zsh"}, lines...)...)
			harness.Equal(t, "the report", importHistories(h).Stdout, "zsh: imported 8 lines from ~/zdot/.zhistory\n")
			expectImported(t, h, lines...)
			harness.Equal(t, "it has a time", listed(t, h)[0].Started != nil, option == "extended_history")

			harness.Equal(t, "a second time", importHistories(h).Stdout, "zsh: already imported\n")
			expectImported(t, h, lines...)
		})
	}
}

func TestImportWhatFishWrote(t *testing.T) {
	harness.Need(t, "fish")
	h := newHome(t)
	h.Setenv("XDG_DATA_HOME="+h.Dir+"/data", "fish_history=work")
	// Without this directory, fish would start to read every manual page.
	h.Write("data/fish/generated_completions/none", "")
	term := h.Start("fish", "-C", `function fish_prompt; set -g n (math $n + 1); echo "ready$n> "; end`)
	term.Prompt()
	lines := []string{"echo 你好", "for i in 1 2\necho $i\nend", `echo 'a\nb' "x: y" \\`, "count /etc /usr", "exit"}
	term.Type(strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\r") + "\r")
	term.Wait()
	harness.Contains(t, importHistories(h).Stdout, "fish: imported 5 lines from ~/data/fish/work_history")
	expectImported(t, h, lines...)
	harness.Equal(t, "it ran lately", time.Since(*listed(t, h)[0].Started) < time.Hour, true)
}

// writeAtuin makes a database with the table of atuin's migrations, and some rows of timestamp, duration, exit,
// command, cwd and deleted_at. It is left open, so that the rows are only in its write-ahead log.
func writeAtuin(t *testing.T, h *harness.Home, name, rows string) {
	h.Write(name, "")
	db, err := sql.Open("sqlite", h.Dir+"/"+name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	_, err = db.Exec(`PRAGMA journal_mode = wal;
		CREATE TABLE history (id TEXT PRIMARY KEY, timestamp INTEGER NOT NULL, duration INTEGER NOT NULL,
			exit INTEGER NOT NULL, command TEXT NOT NULL, cwd TEXT NOT NULL, session TEXT NOT NULL DEFAULT '',
			hostname TEXT NOT NULL DEFAULT '', UNIQUE (timestamp, cwd, command));
		ALTER TABLE history ADD COLUMN deleted_at INTEGER;
		INSERT INTO history (timestamp, duration, exit, command, cwd, deleted_at) VALUES ` + rows)
	if err != nil {
		t.Fatal(err)
	}
	h.Own(h.Dir)
}

func TestImportAtuin(t *testing.T) {
	h := newHome(t)
	h.Setenv("TZ=UTC")
	h.Write(".config/atuin/config.toml", "# Settings\r\ndb_path = \"~/my db#%/h.db\"\r\n[keys]\r\n")
	writeAtuin(t, h, "my db#%/h.db", `
		(1700000009000000000, -1, -1, 'imported', 'unknown', NULL),
		(1700000005000000000, 1, 0, 'deleted', '/a', 1700000006000000000),
		(1700000001250000000, 2500000000, 2, 'make', '/a', NULL)`)
	harness.Contains(t, importHistories(h).Stdout, "atuin: imported 2 lines")
	harness.Equal(t, "the history", h.Run("", harness.Copsh, "history", "--json").Stdout,
		`[{"line":"imported","dir":"","status":null,"started":"2023-11-14T22:13:29Z","duration_ms":null},`+"\n"+
			`{"line":"make","dir":"/a","status":2,"started":"2023-11-14T22:13:21.25Z","duration_ms":2500}]`+"\n")
}

func TestALineThatAtuinAndAShellRecordedComesOnce(t *testing.T) {
	for _, startsFirst := range []bool{false, true} {
		t.Run(fmt.Sprint("after a first start: ", startsFirst), func(t *testing.T) {
			h := newHome(t)
			h.Write(".bash_history", "only bash\nin bash\n")
			h.Write(".zsh_history", ": 1600000000:0;make\n: 1700000001:0;make\n")
			rows := `(1700000001900000000, 1, 2, 'make', '/a', NULL),
				(1700000005000000000, 1, 0, 'in bash', '/a', NULL)`
			want := []string{"only bash", "make", "make", "in bash"}
			if startsFirst {
				h.Shell().Run(": typed")
				rows += fmt.Sprintf(", (%d, 1, 0, ': typed', '/a', NULL)", listed(t, h)[0].Started.UnixNano())
				want = append(want, ": typed")
			}
			writeAtuin(t, h, ".local/share/atuin/history.db", rows)
			harness.Contains(t, importHistories(h).Stdout, "Dropped the second copy of")
			expectImported(t, h, want...)
			harness.Equal(t, "the lines that failed", listedTexts(t, h, "--failed"), "make")
		})
	}
}

func TestADamagedSourceDoesNotStopTheOthers(t *testing.T) {
	h := newHome(t)
	harness.Equal(t, "with none", importHistories(h).Stdout, "No history of zsh, fish or atuin was found.\n")

	h.Write(".zsh_history", "\ufeff: 1700000000:7;before\r\n: 17000\x00\x00\x00\x00: 1700000001:0;after a crash\r\n")
	h.Write(".local/share/fish/fish_history", "some other text\n")
	h.Write(".local/share/atuin/history.db", strings.Repeat("not a database", 100))
	result := importHistories(h)
	harness.Equal(t, "the status", result.Status, 1)
	harness.Contains(t, result.Stderr, "fish_history: no line starts with", "history.db: file is not a database")
	harness.Equal(t, "the duration", *listed(t, h, "before")[0].DurationMs, 7000)

	h.Write(".local/share/fish/fish_history", "- cmd: mended\n  when: 1700000002\n")
	h.Prepare("rm .local/share/atuin/history.db; mkfifo .local/share/atuin/history.db")
	harness.Equal(t, "the status once it is mended", importHistories(h).Status, 0)
	expectImported(t, h, "before", "after a crash", "mended")
}

func TestImportedLinesAreFoundAtOnce(t *testing.T) {
	h := newHome(t)
	h.Write(".histfile", "echo from zsh\n")
	term := h.Shell()
	term.Check("copsh history --import", "zsh: imported 1 line from ~/.histfile\n")
	term.Check(ctrlR+"ZSH from", "from zsh\n")
}
