package shell_test

import (
	"fmt"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func reading(path string) string { return act("read", "path", path) }

func editing(path, old, replacement string) string {
	return act("edit", "path", path, "old", old, "new", replacement)
}

func writing(path, text string) string { return act("write", "path", path, "text", text) }

const applyQuestion = "always apply edits in this task? [Y/s/a]"

// agentIn runs the agent with --yes in a folder of the home.
func agentIn(h *harness.Home, dir string) harness.Result {
	return h.Run("", harness.Copsh, "-c", "cd "+dir+" && copsh agent --yes the task")
}

func TestTheAgentReadsFiles(t *testing.T) {
	h := newHome(t)
	h.Prepare("mkdir -p app/src; cd app; git init -q; seq 1000 | sed 's/^/row /' >src/long.txt; : >empty")
	h.Write("app/src/.env", "WORD=plum-4471-otter\n")
	h.Write("app/conf.py", "\ufeffdef f():\r\n\treturn 'plum-4471-otter'\r\npassword = \"kiwi-9902-heron\"")
	told := script(t, h, run("cd src"), reading("long.txt"), act("read", "path", "long.txt", "from", 999, "lines", 9),
		act("read", "path", "long.txt", "from", 1001), reading("~/app/conf.py"), reading("../empty"), reading("gone"),
		reading("."), done)
	r := agentIn(h, "app")
	harness.Contains(t, newest(told(3)), "lines 1 to 400 of 1000", "\n1\trow 1\n", "\n400\trow 400\n", `"from":401`)
	harness.Contains(t, newest(told(4)), "\n\n999\trow 999\n1000\trow 1000\n\nTask")
	harness.Contains(t, newest(told(5)), "the file ends at line 1000")
	harness.Contains(t, newest(told(6)), "\n1\tdef f():\n2\t\treturn '[masked-secret]'\n3\tpassword = ")
	harness.Contains(t, told(9), "the file is empty", "Paths start from "+h.Dir+"/app/src.", "run ls")
	harness.Lacks(t, told(0), "plum", "kiwi", "row 401")
	harness.Contains(t, r.Stderr, "· read long.txt, lines 1 to 400 of 1000\n")
	harness.Equal(t, "the summary", r.Stdout, "✓ All done.\nRan      cd src → exit status 0\n")
}

func TestTheAgentKeepsOutOfSomeFiles(t *testing.T) {
	h := newHome(t)
	const key = "-----BEGIN OPENSSH PRIVATE KEY-----\nmarmalade\n-----END OPENSSH PRIVATE KEY-----\n"
	h.Write("outside.txt", "marmalade\n")
	h.Write("app/.env", "marmalade\n")
	h.Write("app/secrets.yml", "marmalade\n")
	h.Write("app/deploy", key)
	h.Write("app/binary", "marmalade\x00")
	h.Prepare(`cd app; git init -q; echo '# marmalade' >>.git/config; mkfifo pipe; ln -s .env plain; ln -s .. up
		ln -s ../outside.txt link; { echo marmalade; head -c 11000000 /dev/zero | tr '\0' x; } >huge`)
	reasons := map[string]string{
		".env": "may hold secrets", "plain": "may hold secrets", "secrets.yml": "may hold secrets",
		"deploy": "private key", "binary": "NUL bytes", "pipe": "not a regular file", "huge": "larger than 10 MB",
		"../outside.txt": "outside the project", "link": "outside the project", "up/outside.txt": "outside the project",
		"~/outside.txt": "outside the project", ".git/config": "git's own folder",
	}
	var actions, wanted []string
	for name, reason := range reasons {
		actions = append(actions, reading(name), editing(name, "marmal", "x"), editing(name, "wrong", "x"),
			writing(name, "x"))
		wanted = append(wanted, reason, reason, reason, reason)
	}
	h.Setenv("COPSH_MAX_AGENT_STEPS=99")
	told := script(t, h, append(actions, done)...)
	r := agentIn(h, "app")
	for i, reason := range wanted {
		harness.Contains(t, newest(told(i+2)), "→ not ", reason)
	}
	harness.Lacks(t, told(0)+r.Stderr, "marmalade")
	harness.Equal(t, "the summary", r.Stdout, "✓ All done.\nRan      nothing\n")
	harness.Equal(t, "the files", h.Read("outside.txt")+h.Read("app/.env")+h.Read("app/deploy"),
		"marmalade\nmarmalade\n"+key)
}

func TestTheAgentEditsAndWrites(t *testing.T) {
	h := newHome(t)
	h.Setenv("API_TOKEN=plum-4471-otter")
	h.Write("a.py", "key = 'plum-4471-otter'\r\nx = 1\r\ny = 1\r\n# gone\r\n")
	told := script(t, h, editing("a.py", "= 1", "= 2"), editing("a.py", "z", "w"),
		writing("a.py", "key = '$API_TOKEN'\n"), editing("a.py", "x = 1", "x = '[masked-secret]'"),
		editing("a.py", "x = 1\ny", "x = 2\ny"), editing("a.py", "# gone\n", ""),
		act("edit", "path", "a.py", "old", "y"), writing("new/deep/empty", ""), writing("run.bat", "a\r\nb\r\n"), done)
	r := agent(h)
	harness.Contains(t, newest(told(2)), "2 times", "enough lines around it")
	harness.Contains(t, newest(told(3)), "the old text is not in a.py")
	harness.Contains(t, newest(told(4)), "would get $API_TOKEN", "leave out the masked part")
	harness.Contains(t, newest(told(5)), "would get [masked-secret]")
	harness.Contains(t, newest(told(8)), `the action "edit" needs "new"`)
	harness.Equal(t, "the file", h.Read("a.py"), "key = 'plum-4471-otter'\r\nx = 2\r\ny = 1\r\n")
	harness.Equal(t, "the new files", fmt.Sprint(h.Exists("new/deep/empty"), h.Read("run.bat")), "truea\r\nb\r\n")
	harness.Contains(t, r.Stderr, "→ edit a.py\n", "x = 1", "x = 2")
	harness.Contains(t, r.Stdout, "Changed  a.py\n", "new/deep/empty", "run.bat")
}

func TestEachEditIsApproved(t *testing.T) {
	h := newHome(t)
	h.Write("a.txt", "one\n")
	told := script(t, h, run("cat a.txt"), reading("a.txt"), editing("a.txt", "one", "skipped"),
		editing("a.txt", "one", "too late"), editing("a.txt", "mine", "two"), writing("b.txt", "\x1b]52;c;eA==\a\n"),
		writing("c.txt", "unasked\n"), run("touch d.txt"), done)
	term := h.Start(harness.Copsh, "agent", "edit")
	respond(term, "[R/e/s/a]", "a")
	term.Expect("skipped")
	respond(term, applyQuestion, "s")
	term.Expect("too late")
	h.Write("a.txt", "one\nmine\n")
	respond(term, applyQuestion, "y")
	respond(term, applyQuestion, "\r")
	respond(term, applyQuestion, "a")
	respond(term, "[R/e/s/a]", "\x03")
	harness.Equal(t, "status", term.Wait(), 130)
	harness.Contains(t, told(5), "edit a.txt → skipped by the user", "has changed since", "Read the file again")
	harness.Equal(t, "the files", h.Read("a.txt")+h.Read("c.txt"), "one\ntwo\nunasked\n")
	harness.Contains(t, term.Screen(), "unasked", "✗ stopped", "Changed  a.txt\n")
	harness.Lacks(t, term.Raw(), "\x1b]52")
}

func TestAFileGoesToACloudOnlyIfTheUserAgrees(t *testing.T) {
	const sendQuestion = "always send files in this task? [Y/s/a]"
	start := func(t *testing.T, settings ...string) (*harness.Terminal, *harness.Server) {
		h, model := withCloud(t, reading("my-project.txt"), reading("my-project.txt"), reading("AGENTS.md"), done)
		h.Write("AGENTS.md", "Use tabs.\n")
		h.Setenv(settings...)
		return h.Start(harness.Copsh, "agent", "look"), model
	}
	for name, settings := range map[string][]string{
		"kept back":       nil,
		"never":           {"COPSH_SHARE_TRANSCRIPT=never"},
		"always but none": {"COPSH_SHARE_TRANSCRIPT=always", noContext},
		"always":          {"COPSH_SHARE_TRANSCRIPT=always"},
		"local but none":  {"COPSH_PROVIDER=openai-compatible", noContext},
	} {
		t.Run(name, func(t *testing.T) {
			term, model := start(t, settings...)
			if settings == nil {
				term.Choose("Send only my task")
			}
			respond(term, sendQuestion, "s")
			respond(term, sendQuestion, "a")
			harness.Equal(t, "status", term.Wait(), 0)
			harness.Lacks(t, model.Sent(2), "the file's text")
			harness.Equal(t, "AGENTS.md is sent", strings.Contains(model.Sent(2), "Use tabs."), name == "always")
			harness.Contains(t, model.Sent(4), "the file's text", "1\tUse tabs.")
		})
	}
	t.Run("agreed", func(t *testing.T) {
		term, model := start(t)
		term.Expect("│ Use tabs.", "may also read the project's files")
		term.Choose("Send this once")
		harness.Equal(t, "status", term.Wait(), 0)
		harness.Contains(t, term.Screen(), "Sent along: AGENTS.md, ")
		harness.Contains(t, model.Sent(2), "Use tabs.", "the file's text")
	})
	t.Run("previewed", func(t *testing.T) {
		term, model := start(t, "COPSH_SHARE_TRANSCRIPT=never", "COPSH_PREVIEW_BEFORE_SEND=true")
		term.Choose("Send")
		term.Expect("the file's text")
		term.Until("the menu", func() bool { return strings.Contains(term.Screen(), "each later step") })
		term.Type("\x03")
		term.Wait()
		harness.Equal(t, "requests", len(model.Requests()), 1)
	})
	t.Run("unattended", func(t *testing.T) {
		h, model := withCloud(t, done)
		h.Write("AGENTS.md", "Use tabs.\n")
		harness.Contains(t, agent(h).Stderr, "AGENTS.md is not sent")
		harness.Lacks(t, model.Sent(1), "Use tabs.")
	})
}

func TestTheAgentReadsTheProjectsInstructions(t *testing.T) {
	h := newHome(t)
	h.Write("AGENTS.md", "above the project\n")
	h.Write("app/AGENTS.md", "\ufeffTop rule.\r\nDB_PASSWORD=plum-4471-otter\r\n")
	h.Write("app/a/b/c/agents.md", "Near rule.\n")
	h.Write("app/other/AGENTS.md", "beside the way\n")
	h.Write("app/.env", "behind a link\n")
	h.Prepare("cd app; git init -q; ln -s ../../AGENTS.md a; ln -s ../../.env a/b/AGENTS.md")
	told := script(t, h, done)
	harness.Equal(t, "status", agentIn(h, "app/a/b/c").Status, 0)
	harness.Contains(t, told(1), "Contents of ../../../AGENTS.md:\nTop rule.\nDB_PASSWORD=[masked-secret]\n",
		"AGENTS.md.)\n\nContents of agents.md:\nNear rule.\n")
	harness.Lacks(t, told(1), "above the project", "beside the way", "behind a link")
}
