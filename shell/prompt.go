package shell

import (
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"copsh/internal/plaintext"
	"copsh/internal/sys/gitdir"
	"copsh/internal/sys/workdir"
)

// factsVariable holds the part of the default prompt that changes: branch, time taken and status.
const factsVariable = "COPSH_PROMPT"

// slow is how long a command has to take for the prompt to say so.
const slow = 2 * time.Second

// coloured returns a part of a prompt in one of the terminal's own colours, unless none are wanted.
func (s *session) coloured(colour, text, open, shut string) string {
	if s.sh.Get("NO_COLOR") != "" || s.sh.Get("TERM") == "dumb" || s.sh.Get("TERM") == "" {
		return text
	}
	return fmt.Sprintf("%[3]s\x1b[%[1]sm%[4]s%[2]s%[3]s\x1b[0m%[4]s", colour, text, open, shut)
}

func (s *session) setDefaultPrompts() {
	for name, value := range map[string]string{"PS1": s.coloured("1;34", `\w`, `\[`, `\]`) + "${" + factsVariable + `-} \$ `, "PS2": "> "} {
		if _, set := s.sh.Lookup(name); !set {
			s.sh.Set(name, value)
		}
	}
}

// prompt expands a prompt. If Ctrl-C cuts that short, a plain one stands in, so that a prompt which hangs can be changed.
func (s *session) prompt(variable string) string {
	defer s.sh.KeepStatus()()
	prompt := map[string]string{"PS1": "$ ", "PS2": "> "}[variable]
	s.sh.RunHookFunc(func() { prompt = s.sh.ExpandPrompt(s.sh.Get(variable)) })
	return prompt
}

func (s *session) setFacts() {
	if !strings.Contains(s.sh.Get("PS1"), factsVariable) {
		return
	}
	facts := ""
	add := func(colour, text string) { facts += " " + s.coloured(colour, text, "\x01", "\x02") }
	repository := gitdir.Find(workdir.Dir(s.sh.Dir(true)))
	if name := repository.Branch(); name != "" {
		add("35", plaintext.Safe(name))
	} else if commit := repository.Commit(); commit != "" {
		add("35", plaintext.Safe(commit))
	}
	if s.took >= slow {
		add("2", s.took.Round(time.Second).String())
	}
	if s.ran && s.sh.Status() != 0 {
		add("31", "✗"+strconv.Itoa(s.sh.Status()))
	}
	s.sh.Set(factsVariable, facts)
}

// marks reports whether the terminal takes OSC 7 and 133. The Linux console would print them.
// It reports false too where the terminal's own shell integration has put such marks in the prompt.
func (s *session) marks() bool {
	prompt := s.sh.Get("PS1")
	integrated := strings.Contains(prompt, "]133;") || strings.Contains(prompt, "]633;")
	return s.edits() && s.sh.Get("TERM") != "linux" && !integrated
}

// mark tells the terminal that a command's output starts (C) or has ended (D).
func (s *session) mark(what string) {
	if s.marks() {
		fmt.Fprint(os.Stderr, "\x1b]133;", what, "\a")
	}
}

// marked returns a prompt that tells the terminal the directory, and where it starts and ends itself.
func (s *session) marked(prompt string) string {
	if !s.marks() {
		return prompt
	}
	host, _ := os.Hostname() // an empty one means this machine
	dir := url.URL{Scheme: "file", Host: host, Path: s.sh.Dir(false)}
	return "\x01\x1b]7;" + dir.String() + "\a\x1b]133;A\a\x02" + prompt + "\x01\x1b]133;B\a\x02"
}
