package shell

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"copsh/internal/ui"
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
	s.sh.Aside(func() { prompt = s.sh.ExpandPrompt(s.sh.Get(variable)) })
	return prompt
}

func (s *session) setFacts() {
	if !strings.Contains(s.sh.Get("PS1"), factsVariable) {
		return
	}
	facts := ""
	add := func(colour, text string) { facts += " " + s.coloured(colour, text, "\x01", "\x02") }
	if name := branch(s.sh.Dir(true)); name != "" {
		add("35", name)
	}
	if s.took >= slow {
		add("33", s.took.Round(time.Second).String())
	}
	if s.ran && s.sh.Status() != 0 {
		add("31", "✗"+strconv.Itoa(s.sh.Status()))
	}
	s.sh.Set(factsVariable, facts)
}

// branch reads the name of the branch, or the start of a detached commit's. It does not run git,
// which is slow and would obey the repository's own settings.
func branch(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		git := filepath.Join(dir, ".git")
		if linked, ok := strings.CutPrefix(firstLine(git), "gitdir: "); ok && filepath.IsAbs(linked) {
			git = linked
		} else if ok {
			git = filepath.Join(dir, linked)
		}
		const shortHash = 7
		switch head := firstLine(filepath.Join(git, "HEAD")); {
		case head == "ref: refs/heads/.invalid": // the real one is in a reftable
			return ""
		case strings.HasPrefix(head, "ref: "):
			return strings.TrimPrefix(head[len("ref: "):], "refs/heads/")
		case head != "":
			return head[:min(len(head), shortHash)]
		case dir == filepath.Dir(dir):
			return ""
		}
	}
}

// firstLine reads only a small regular file, since a FIFO would hang the prompt.
func firstLine(path string) string {
	const largest = 4096
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return ""
	}
	content, _ := os.ReadFile(path) // what cannot be read names no branch
	line, _, _ := strings.Cut(ui.Safe(string(content)), "\n")
	return line
}

// marks reports whether the terminal takes OSC 7 and 133. The Linux console would print them.
func (s *session) marks() bool { return s.edits() && s.sh.Get("TERM") != "linux" }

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
