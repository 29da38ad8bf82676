package shell_test

import (
	"regexp"
	"strings"
	"testing"

	"copsh/internal/dev/harness"
)

func TestPromptsAreBashs(t *testing.T) {
	harness.NeedBash(t)
	h := newUsedHome(t)
	h.Prepare("mkdir -p 'a/$(touch ran)'")
	h.Write(".rc", `PS1='\[\e]0;title\a\e[1m\]\u@\h \w \W \j \! \# $? $n\[\e(B\e[m\]\nready$((++prompts))> '
PS0='[\#]\n' PS3='pick: ' PS4='<$?> '
PROMPT_COMMAND=('((++n))' 'echo hook'); HISTFILE=`)
	var screens []string
	for _, shell := range []string{"bash", harness.Copsh} {
		term := h.Start(shell, "--rcfile", ".rc")
		term.Prompt()
		for _, line := range []string{
			"cd a/*", "! :", "set -x; :; set +x", "select x in a; do break; done <<<1; echo",
		} {
			term.Run(line)
		}
		screens = append(screens, term.Screen())
	}
	harness.Equal(t, "the screen", screens[1], screens[0])
	harness.Equal(t, "the directory's name ran", strings.Contains(h.Prepare("ls -R"), "\nran\n"), false)
}

func TestTheSecondPromptStandsBeforeEachFurtherRow(t *testing.T) {
	h := newHome(t)
	h.Setenv("PS2=more> ")
	term := h.Shell()
	term.Type("if true\rthen :\rfi")
	term.Expect("ready1> if true\nmore> then :\nmore> fi")
}

func TestAPromptWiderThanTheWindowIsShownOnce(t *testing.T) {
	h := newUsedHome(t)
	h.Setenv("PS1=" + strings.Repeat("x", 120) + " ready$((++prompts))> ")
	term := h.Shell()
	term.Type("echo typed")
	term.Expect("typed")
	harness.Equal(t, "the screen", term.Screen(),
		strings.Repeat("x", 100)+"\n"+strings.Repeat("x", 20)+" ready1> echo typed\n")
}

func TestTheDefaultPrompt(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "git")
	h := newHome(t)
	h.Stub("hook", "")
	h.Prepare(`git init -q -b 'cart/$(hook)' shop; cd shop; mkdir src; git commit -q --allow-empty -m first
		git worktree add -q ../fix; git config core.fsmonitor hook`)
	term := h.Start("/bin/sh", "-c", "unset PS1; exec copsh")
	for _, c := range []struct{ line, prompt string }{
		{"", `~`},
		{"cd shop/src", `~/shop/src cart/\$\(hook\)`},
		{"cd ~/fix; ! :", `~/fix fix ✗1`},
		{"cd; sleep 2", `~ \d+s`},
		{"cd /", "/"},
	} {
		term.Type(c.line + "\r")
		lastRow := regexp.MustCompile(`\n` + c.prompt + ` [#$]\n$`)
		term.Until(c.prompt, func() bool { return lastRow.MatchString(term.Screen()) })
	}
	harness.Equal(t, "the repository's code ran", h.Exists("hook.log"), false)
}

func TestTheTerminalIsToldTheDirectoryAndEachResult(t *testing.T) {
	h := newHome(t)
	h.Prepare("mkdir 'a b'")
	term := h.Shell()
	term.Run("cd a*; echo output; ! :")
	term.Until("the last mark", func() bool { return strings.Count(term.Raw(), "133;B") == 2 })
	marks := regexp.MustCompile(`\x1b\](133;[^\a]*|7;file://)|/a%20b\a|output\r\n`).FindAllString(term.Raw(), -1)
	harness.Equal(t, "the marks", strings.ReplaceAll(strings.Join(marks, " "), "\x1b]", ""),
		"7;file:// 133;A 133;B 133;C output\r\n 133;D;1 7;file:// /a%20b\a 133;A 133;B")
}

func TestStarship(t *testing.T) {
	harness.Slow(t)
	harness.Need(t, "starship")
	h := newHome(t)
	h.Write(".config/starship.toml", `format = "$directory$status$cmd_duration$jobs$line_break$character"
command_timeout = 60000
status = {disabled = false, format = "status $status "}
cmd_duration = {min_time = 100}
jobs = {symbol = "jobs"}`)
	h.Write(".bashrc", `eval "$(starship init bash)"`)
	h.Prepare("mkdir shop")
	term := h.Start(harness.Copsh)
	// The first prompt may show how long the start took.
	term.Expect("~", "\n❯")
	term.Type("cd shop; sleep 0.2; ! :\r")
	term.Expect("~/shop status 1 took ")
	term.Type("sleep 600 &\r")
	term.Expect("jobs\n❯")
	harness.Lacks(t, term.Screen(), "copsh:")
}

func TestAPromptThatHangsCanBeChanged(t *testing.T) {
	term := newHome(t).Shell()
	term.Type(`old=$PS1 PS1='$(sh -c "echo hanging >&2; exec sleep 600")'` + "\r")
	term.Expect("\nhanging\n")
	term.Type("\x03")
	term.Expect("\n$\n")
	term.Run("PS1=$old")
	term.Check("echo alive", "alive\n")
}
