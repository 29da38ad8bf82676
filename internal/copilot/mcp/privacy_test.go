package mcp_test

import (
	"testing"

	"copsh/internal/dev/harness"
)

// The secrets in these tests have no telling shape, so only what knows their values can mask them.

func TestSecretsOfEachSourceAreMasked(t *testing.T) {
	h := newHome(t)
	h.Write("app/.env", "STRIPE=fromdotenv\n")
	ended := h.Shell()
	ended.Run("cd app")
	ended.Run(": fromdotenv fromserver fromshell visible")
	ended.Type("exit\r")
	ended.Wait()
	h.Write(".bashrc", "MY_TOKEN=fromshell")
	term := h.Shell()

	c := connect(t, h, "API_TOKEN=fromserver")
	harness.Contains(t, c.everything(), "visible")
	harness.Lacks(t, c.everything(), "fromdotenv", "fromserver", "fromshell")
	harness.Equal(t, "a search for the start of a secret", c.texts(args{"words": "fromsh"}), "")

	term.Run("OLD_TOKEN=$'first half\\nsecond half'")
	h.Write("log", "a fromshell b\nfirst half\nsecond half\n")
	term.Run("cat log")
	id := c.output(nil).ID
	term.Run("unset MY_TOKEN OLD_TOKEN")
	harness.Equal(t, "first row", c.output(args{"id": id, "from": 1, "lines": 1}).Output, "a [masked-secret] b\n")
	harness.Equal(t, "last row", c.output(args{"id": id, "lines": 1}).Output, "[masked-secret]\n")

	harness.Lacks(t, c.call("check", args{"command": "fromshell; $API_TOKEN; ${API_TOKEN:0:7}"}), "fromsh", "fromser")
	failure := args{"command": "mkdir fromshell/b", "output": "mkdir: cannot create directory 'fromshell/b': " +
		"No such file or directory"}
	harness.Contains(t, c.call("fix", failure), "mkdir -p [masked-secret]/b")
}

func TestARunningLineIsMaskedWithTheSecretsThatItSets(t *testing.T) {
	for _, command := range []string{"sh serve", "sh serve | cat", "(sh serve; :)"} {
		t.Run(command, func(t *testing.T) {
			h := newHome(t)
			h.Write("vault", "justfetched")
			h.Write("serve", `echo "using $MY_TOKEN now"; read reply`)
			term := h.Shell()
			term.Type("export MY_TOKEN=$(<vault); " + command + "\r")
			term.Expect("using justfetched")
			harness.Equal(t, "output", connect(t, h).latestOutput(), "using [masked-secret] now\n")
		})
	}
}

func TestOutputOfCommandsThatPrintSecretsIsWithheld(t *testing.T) {
	h := newHome(t)
	h.Setenv("ORDINARY=unguessable")
	term := h.Shell()
	c := connect(t, h)
	term.Type("env | grep ORD; read\r")
	term.Expect("unguessable")
	harness.Contains(t, c.latestOutput(), "withheld")
	term.Run("")
	harness.Contains(t, term.Run("copsh output"), "unguessable")
	harness.Contains(t, term.Run("sh -c 'copsh output'"), "unguessable")
	harness.Lacks(t, c.everything(), "unguessable")
}

func TestPrivateLinesAreNeverServed(t *testing.T) {
	// Each case shows the word "hidden" on the terminal, and leaves a line running or ended.
	cases := map[string]func(*harness.Terminal){
		"a leading space": func(term *harness.Terminal) { term.Run(" echo hidden") },
		"while it runs": func(term *harness.Terminal) {
			term.Type(" cat word; read\r")
			term.Expect("hidden")
		},
		"unset HISTFILE": func(term *harness.Terminal) {
			term.Run("unset HISTFILE")
			term.Run("echo hidden")
		},
		"in the line that turns the history off": func(term *harness.Terminal) {
			term.Type("set +o history; cat word; read\r")
			term.Expect("hidden")
		},
		"listed by history": func(term *harness.Terminal) {
			term.Run("unset HISTFILE")
			term.Run("echo hidden word")
			term.Run("HISTFILE=~/.bash_history")
			term.Run("history")
		},
		"inside copsh run": func(term *harness.Terminal) { term.Run("copsh run ' cat word'") },
		"a job of a private line": func(term *harness.Terminal) {
			term.Run("mkfifo go")
			term.Run(" cat go word &")
			term.Run(": >go; wait")
		},
		"typed ahead": func(term *harness.Terminal) {
			term.Type("echo waiting$?; read\r")
			term.Expect("waiting0")
			term.Type("\r echo hidden word\r")
			term.Expect("\nhidden word")
		},
		"in a nested shell": func(term *harness.Terminal) {
			term.Type("PS1='inner> ' copsh\r")
			term.Expect("\ninner>")
			term.Type(" cat word\r")
			term.Expect("hidden")
		},
		"in a nested shell that has ended": func(term *harness.Terminal) {
			term.Run("copsh -i <<<' cat word'")
		},
		"history -d": func(term *harness.Terminal) {
			term.Run("echo hidden word")
			term.Run("history")
			term.Run("history -d 2")
		},
		"history -c": func(term *harness.Terminal) {
			term.Run("cat word")
			term.Run("history -c")
		},
	}
	for name, act := range cases {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Write("word", "hidden\n")
			term := h.Shell()
			term.Run("echo public")
			act(term)
			harness.Contains(t, term.Screen(), "hidden")
			served := connect(t, h).everything()
			harness.Contains(t, served, "echo public")
			harness.Lacks(t, served, "hidden")
		})
	}
}

func TestTheExplanationOfAPrivateFailureIsWithheld(t *testing.T) {
	h := newHome(t)
	h.Model("It printed hidden.")
	h.Write("fail", "echo 'error: hidden' >&2; exit 3")
	term := h.Shell()
	term.Type(" sh fail\r")
	term.Dismiss()
	harness.Contains(t, term.Run("??")+term.Run("copsh explain"), "hidden")
	harness.Lacks(t, connect(t, h).everything(), "hidden")
}

func TestALineThatAnotherShellDeletesIsNotServed(t *testing.T) {
	h := newHome(t)
	h.Shell().Run("echo hidden")
	c := connect(t, h)
	harness.Contains(t, c.everything(), "hidden")
	h.Shell().Run("history -d 1")
	harness.Lacks(t, c.everything(), "hidden")
}

func TestReloadingTheHistoryAtEachPromptHidesNothing(t *testing.T) {
	h := newHome(t)
	h.Write(".bashrc", "PROMPT_COMMAND='history -a; history -c; history -r'")
	term := h.Shell()
	term.Run("echo one")
	term.Run("echo two")
	c := connect(t, h)
	harness.Equal(t, "lines", c.texts(nil), "echo two; echo one")
	harness.Equal(t, "output", c.output(nil).Output, "two\n")
}
