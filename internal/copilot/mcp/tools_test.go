package mcp_test

import (
	"reflect"
	"strings"
	"syscall"
	"testing"

	"copsh/internal/dev/harness"
	"copsh/internal/sys"
)

func TestHistory(t *testing.T) {
	h := newHome(t)
	// The server is not told of this variable.
	h.Setenv("XDG_STATE_HOME="+h.Dir+"/state", "HISTCONTROL=ignoredups")
	h.Write(".bash_history", "echo imported\n")
	h.Prepare("mkdir -p app/src application")
	ended := h.Shell()
	for _, typed := range []string{"cd app/src", "echo Old one", "test a = b", "cd ~/application", "true"} {
		ended.Run(typed)
	}
	ended.Type("exit\r")
	ended.Wait()
	term := h.Shell()
	term.Run("echo new one")
	term.Run("test -e flag")
	h.Write("flag", "")
	term.Run("test -e flag")

	c := connect(t, h)
	harness.Equal(t, "limit", c.texts(args{"limit": 4}), "test -e flag; test -e flag; echo new one; exit")
	harness.Equal(t, "words", c.texts(args{"words": "ONE echo"}), "echo new one; echo Old one")
	harness.Equal(t, "failed", c.texts(args{"failed": true}), "test -e flag; test a = b")
	harness.Equal(t, "dir", c.texts(args{"dir": "~/app/"}), "cd ~/application; test a = b; echo Old one")

	echoes := c.history(args{"words": "echo"})
	held, stored, imported := echoes[0], echoes[1], echoes[2]
	harness.Equal(t, "output by id", c.output(args{"id": held.ID}).Output, "new one\n")
	harness.Equal(t, "id without a shell", stored.ID, "")
	harness.Equal(t, "directory", stored.Dir, h.Dir+"/app/src")
	harness.Equal(t, "status", *stored.Status, 0)
	harness.Contains(t, stored.Started, "T")
	harness.Equal(t, "status that is not known", imported.Status, nil)

	c.refuses("history", args{"limit": 0}, "limit must be 1 or more")
	c.refuses("history", args{"limit": "many"}, "limit must be of type int")
	c.refuses("history", args{"query": "x"}, "it takes words, dir, failed, limit")
}

func TestOutputByRange(t *testing.T) {
	h := newHome(t)
	c := connect(t, h)
	c.refuses("output", nil, "no interactive copsh is running")
	term := h.Shell()
	term.Run("seq 300")

	check := func(arguments args, from, to int, start string) {
		t.Helper()
		got := c.output(arguments)
		if got.From != from || got.To != to || !strings.HasPrefix(got.Output, start) {
			t.Errorf("%v gave %d to %d: %.30q", arguments, got.From, got.To, got.Output)
		}
		harness.Equal(t, "rows", strings.Count(got.Output, "\n"), to-from+1)
		harness.Equal(t, "total", got.Total, 300)
	}
	check(nil, 101, 300, "101\n")
	check(args{"lines": 2}, 299, 300, "299\n300\n")
	check(args{"from": 5, "lines": 2}, 5, 6, "5\n6\n")
	check(args{"from": 299, "lines": 1 << 40}, 299, 300, "299\n")
	check(args{"from": 400}, 400, 399, "")
	c.refuses("output", args{"from": -1}, "from must be 1 or more")
	c.refuses("output", args{"id": "none.1"}, "no running shell holds")

	term.Run("printf '%020000d\\n' 1 2; printf '%040000d\\n' 3")
	harness.Equal(t, "rows that fit", c.output(args{"from": 1}).To, 1)
	harness.Equal(t, "one long row", c.output(nil).Output, strings.Repeat("0", 32<<10)+" [cut]")
}

func TestOutputFindsTheShellsOfItsHome(t *testing.T) {
	h := newHome(t)
	first, second := h.Shell(), h.Shell()
	c := connect(t, h)
	first.Run("echo first")
	second.Run("echo second")
	harness.NewHome(t).Shell().Run("echo another home")
	harness.Equal(t, "latest", c.output(nil).Output, "second\n")
	first.Run("echo again")
	first.Run("copsh output | wc -l")
	harness.Equal(t, "latest", c.output(nil).Output, "again\n")

	first.Run("prompts=$prompts exec copsh")
	harness.Equal(t, "after exec", c.output(nil).Output, "second\n")

	pid := c.output(nil).Shell
	second.Type("kill -STOP $$\r")
	defer func() { _ = sys.Signal(pid, syscall.SIGCONT) }()
	second.Until("the shell to stop", func() bool {
		info, _ := sys.InspectProcess(pid)
		return info.IsStopped
	})
	harness.Contains(t, c.call("history", nil), "echo second", "is suspended")
}

func TestADirectoryWithASecretInItsNameCanStillBeUsed(t *testing.T) {
	h := newHome(t)
	h.Write("webshop/.env", "APP_NAME=webshop\n")
	h.Write("webshop/notes.txt", "")
	term := h.Shell()
	term.Run("cd webshop")
	term.Type("cat notes.tx\r")
	term.Dismiss()
	c := connect(t, h)
	harness.Equal(t, "lines", c.texts(args{"dir": "webshop"}), "cat notes.tx")
	harness.Contains(t, c.call("fix", nil), "cat notes.txt")
	harness.Lacks(t, c.call("output", nil), "webshop")
}

func TestOutputOfARunningLine(t *testing.T) {
	h := newHome(t)
	h.Write("serve", "echo listening; printf unfinished; read reply; echo; echo bye")
	term := h.Shell()
	c := connect(t, h)
	term.Run("echo before")
	term.Type("echo starting; sh serve\r")
	term.Expect("unfinished")

	last := c.output(nil)
	harness.Equal(t, "last finished", last.Output, "before\n")
	id := last.AlsoRunning[0].ID
	for range 2 {
		running := c.output(args{"id": id})
		harness.Equal(t, "so far", running.Output, "starting\nlistening\n")
		harness.Equal(t, "running", running.Running && running.Status == nil, true)
	}
	term.Run("")
	harness.Equal(t, "at the end", c.output(args{"id": id}).Output, "starting\nlistening\nunfinished\n\nbye\n")
}

func TestCheckAndFixGiveWhatTheSubcommandsDo(t *testing.T) {
	h := newHome(t)
	h.Write("app/notes.txt", "precious")
	h.Write("app/package.json", `{"scripts": {"build": "true"}}`)
	c := connect(t, h)
	same := func(text, stdin, script string) {
		t.Helper()
		var got, want any
		c.decode(text, &got)
		c.decode(h.Run(stdin, harness.Copsh, "-c", "cd app; "+script).Stdout, &want)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}

	verdict := c.call("check", args{"command": "rm -r ../app; mkdri x", "dir": "app"})
	harness.Contains(t, verdict, "mkdri: command not found")
	same(verdict, "", "copsh check --json 'rm -r ../app; mkdri x'")
	harness.Equal(t, "the file", h.Read("app/notes.txt"), "precious")

	const output = "cat: notes.tx: No such file or directory"
	diagnosis := c.call("fix", args{"command": "cat notes.tx", "output": output, "dir": h.Dir + "/app"})
	harness.Contains(t, diagnosis, "cat notes.txt")
	harness.Equal(t, "a store was made", h.Exists(".local/state"), false)
	same(diagnosis, output, "copsh fix --json --status 1 --command 'cat notes.tx'")
	c.call("fix", args{"command": "mkdri x", "status": 127})
	harness.Lacks(t, h.Run("", harness.Copsh, "errors").Stdout, "mkdri")

	c.refuses("check", nil, "command is needed")
	c.refuses("check", args{"command": "ls", "dir": "none"}, "does not exist")
	c.refuses("check", args{"command": strings.Repeat("x", 70_000)}, "longer than 64 KiB")
	c.refuses("fix", args{"command": "ls", "id": "a.1"}, "either id")
}

func TestFixTakesTheUsersLastLine(t *testing.T) {
	h := newHome(t)
	term := h.Shell()
	c := connect(t, h)
	term.Run("true")
	c.refuses("fix", nil, "has not failed")
	term.Type("mkdir a/b\r")
	// The menu of fixes is still open.
	term.Expect("mkdir -p a/b")
	harness.Contains(t, c.call("fix", nil), "mkdir -p a/b")
	harness.Equal(t, "status", *c.output(nil).Status, 1)
}
