package shell_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func chat(h *harness.Home, lines string, args ...string) harness.Result {
	return h.Run(lines, harness.Copsh, append([]string{"chat"}, args...)...)
}

func TestChatRules(t *testing.T) {
	h := newHome(t)
	model := h.Model("Aye.")
	site := harness.NewServer(t, func(w http.ResponseWriter, _ *http.Request) { harness.Send(w, "Rule from afar.") })
	h.Write("style.md", "\ufeffRule from a file.\r\n")
	h.Write(".config/copsh/team.md", "Rule of the team.")
	h.Write(".config/copsh/rules.json",
		"\ufeff"+`{"Team": "team.md", "short": "concise", "tabs": "タブを使う", "web": "`+site.URL+`"}`)
	r := chat(h,
		"\ufeffone\r\n\n/RULE Yoda\n/rule team\n/rule short\n/rule tabs\n/rule web\ntwo\n/clear\nthree\n/help\n",
		"--rule", "style.md", "--rule=pirate")
	harness.Equal(t, "status", r.Status, 0)
	harness.Contains(t, r.Stdout, "Aye.\nAye.\nAye.\n/read FILE")
	harness.Equal(t, "counts of tokens", strings.Count(r.Stderr, "tokens of a budget of 6000"), 3)
	harness.Contains(t, model.Sent(1), "pirate", "Rule from a file.")
	harness.Lacks(t, model.Sent(1), "YAGNI", "\ufeff", "\r")
	harness.Contains(t, model.Sent(2), "pirate", "Yoda", "of the team", "Be concise", "タブを使う", "from afar",
		"user: one\nassistant: Aye.\n", "The user asks:\ntwo\n")
	harness.Contains(t, model.Sent(3), "YAGNI")
	harness.Lacks(t, model.Sent(3), "pirate", "Rule from", "Rule of", "user: one")

	harness.Contains(t, h.Read(".config/copsh/ponytail.md"), "YAGNI")
	h.Write(".config/copsh/ponytail.md", "")
	chat(h, "four")
	harness.Contains(t, model.Sent(4), "four")
	harness.Lacks(t, model.Sent(4), "YAGNI")
	harness.Contains(t, chat(h, "", "--rule", "absent").Stderr,
		"absent is neither a file nor a URL, nor one of clear, concise")
	h.Write(".config/copsh/rules.json", "{")
	harness.Contains(t, chat(h, "/rule team").Stderr, "rules.json must be one JSON object")
}

func TestChatKeepsToItsBudget(t *testing.T) {
	h := newHome(t)
	h.Setenv("COPSH_CHAT_TOKEN_BUDGET=500")
	model := h.Model("Aye.")
	filler := strings.Repeat(" word", 120) + "\n"
	r := chat(h, "first"+filler+"second"+filler+"third"+filler+"fourth"+strings.Repeat(" word", 900), "--rule", "yoda")
	harness.Contains(t, r.Stderr, "the oldest turns were dropped")
	harness.Contains(t, model.Sent(3), "Yoda", "second", "third")
	harness.Lacks(t, model.Sent(3), "first word")
	harness.Contains(t, model.Sent(4), "Yoda", "fourth")
	harness.Lacks(t, model.Sent(4), "third")
}

func TestChatReadsFiles(t *testing.T) {
	harness.Slow(t)
	h := newHome(t)
	model := h.Model("Aye.")
	h.Write("my notes.txt", "the notes\n")
	h.Write("photo.png", "\x89PNG\x00")
	h.Write("other/.env", "WORD=plum-4471-otter\n")
	h.Prepare("seq 100000 >long.log; mkfifo pipe")
	r := chat(h,
		"/read ~/my notes.txt\n/read other/.env\n/read photo.png\n/read absent\n/read pipe\n/nope\none\n"+
			"/read long.log\n/model other\ntwo\n")
	harness.Contains(t, r.Stderr, "photo.png is binary", "absent: No such file", "pipe is not a regular file",
		"no /nope", "long.log has 588895 bytes")
	harness.Equal(t, "status", r.Status, 1)
	harness.Contains(t, model.Sent(1), "the notes", "WORD=[masked-secret]", "\none\n")
	harness.Contains(t, model.Requests()[1].Body, `"model":"other"`, "100000")
	harness.Equal(t, "the settings", h.Read(".config/copsh/config.yaml"), "")
}

func TestChatContextAgreesWithGit(t *testing.T) {
	harness.Need(t, "git")
	h := newHome(t)
	model := h.Model("Aye.")
	h.Write("shop/.gitignore",
		"\ufeff# built\r\n*.log\r\n!keep.log\r\n/top\r\nout/\r\ndocs/**/draft\r\n\\#odd\r\n[ab].tmp \r\n.*.swp\r\n"+
			"gen/**\r\n[\r\n")
	h.Write("shop/src/.gitignore", "!a.log\n/local\n")
	h.Write("shop/README.md", "A shop.")
	h.Write("shop/package.json", `{"name": "shop"}`)
	h.Write("shop/.env", "WORD=plum-4471-otter\n")
	const paths = `a.log .b.log keep.log top src/top src/a.log src/b.log src/out out/a src/x/out/a docs/draft
		docs/a/.b/draft docs/a/text #odd a.tmp c.tmp .a.swp src/local src/x/local gen/a/b excluded`
	for path := range strings.FieldsSeq(paths) {
		h.Write("shop/"+path, "")
	}
	want := h.Prepare("cd shop; git init -q; echo excluded >.git/info/exclude; git ls-files -o --exclude-standard")
	h.Run("/context\nhello", harness.Copsh, "-c", "cd shop; copsh chat")
	_, tree, _ := strings.Cut(model.Sent(1), "Files:\n")
	tree, _, _ = strings.Cut(tree, "\n\n")
	files := slices.DeleteFunc(strings.Fields(tree), func(path string) bool { return strings.HasSuffix(path, "/") })
	harness.Equal(t, "the files", strings.Join(files, "\n")+"\n", want)
	harness.Contains(t, model.Sent(1), "A shop.", `{"name": "shop"}`)
	harness.Lacks(t, model.Sent(1), "WORD")
}

func TestChatOnATerminal(t *testing.T) {
	h := newHome(t)
	h.Write("a.py", "mine\n")
	h.Write("notes", "PIN 4471-plum\n")
	h.Setenv("MY_PIN=4471-plum")
	model := h.Model("```python\n# a.py\nprint(1)\n```\n```ini\npin=$MY_PIN\n```", "Second.", "Third.")
	h.InCloud()
	term := h.Shell()
	say := func(keys string) {
		term.Until("the chat's prompt", func() bool { return strings.HasSuffix(term.Screen(), "chat>\n") })
		term.Type(keys)
	}
	term.Type("copsh chat\r")
	say("/read notes\r")
	term.Expect("Attached")
	say("rite\x01w\r")
	term.Choose("Send")
	for _, answer := range []string{"n", "y"} {
		term.Choose("Save to a file: # a.py")
		term.Until("the name", func() bool { return strings.HasSuffix(term.Screen(), "Save as: a.py\n") })
		term.Type("\r")
		term.Until("the question", func() bool { return strings.HasSuffix(term.Screen(), "Overwrite it? [y/N]\n") })
		harness.Equal(t, "before a yes", h.Read("a.py"), "mine\n")
		term.Type(answer)
	}
	term.Choose("Save to a file: pin=")
	term.Until("the menu", func() bool {
		return strings.Contains(term.Screen(), "is not saved\n  1  Save to a file: pin=$MY_PIN\n  2  Cancel")
	})
	term.Type("yes\r")
	term.Expect("Second.")
	say("\x1b[A\x1b[A\r")
	term.Expect("Third.")
	say("\x04")
	harness.Contains(t, term.Prompt(), "│ PIN $MY_PIN")
	harness.Equal(t, "the saved file", h.Read("a.py"), "# a.py\nprint(1)\n")
	harness.Contains(t, model.Sent(3), "user: yes\nassistant: Second.\n", "The user asks:\nwrite\n")
}

func TestChatInASubshellLeavesEditingToTheTerminal(t *testing.T) {
	h := newHome(t)
	model := h.Model("Aye.")
	term := h.Shell()
	for i, line := range []string{"copsh chat | cat", "(copsh chat)", `echo "$(copsh chat)"`} {
		term.Type(line + "\r")
		term.Expect("chat>")
		// The editor would take Ctrl-A to the start of the line.
		term.Type("one\x01two\r")
		term.Expect("tokens of a budget")
		term.Type("/exit\r")
		term.Prompt()
		harness.Lacks(t, model.Sent(i+1), "twoone")
	}
}

func TestChatContextWarnsOfAnUnknownPlugin(t *testing.T) {
	h := newHome(t)
	h.Model("Aye.")
	h.Setenv("COPSH_PLUGINS=nod")
	harness.Contains(t, chat(h, "/context\n").Stderr, `there is no "nod"`, "Attached")
}
