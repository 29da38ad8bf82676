package answer

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"copsh/interp/parse"

	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/copilot/classify"
	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
)

// IsShell reports whether a block says that it holds commands.
func (b Block) IsShell() bool {
	return slices.Contains([]string{"sh", "bash", "shell", "zsh", "console", "shell-session", "terminal"}, b.Language)
}

// Commands returns the first few command lines of an answer, given which names can be run. Prose is never among them,
// nor is a line that does not parse or has a blank to fill in.
func Commands(answer string, known func(name string) bool) (commands []string) {
	const most = 16 // more than a menu shows
	add := func(text string, labelled bool) {
		if line := typedPart(text); len(commands) < most && len(line) <= cmdline.MaxLineBytes && isCommand(line, labelled, known) && !slices.Contains(commands, line) {
			commands = append(commands, line)
		}
	}
	if object := soleObject(answer); object != nil {
		for _, text := range members(object, "command commands cmd") {
			add(text, true)
		}
		for _, text := range members(object, "fix fixes solution") {
			add(strings.Trim(text, "`"), false)
		}
		answer += "\n" + strings.Join(members(object, "fix fixes solution"), "\n")
	}
	for _, b := range Blocks(answer) {
		if b.IsShell() || b.Language == "" {
			add(b.Code, b.Language != "")
		}
	}
	return commands
}

// soleObject returns the object that an answer consists of, or that it holds in a block of JSON. One in a sentence or
// in another block is only an example.
func soleObject(answer string) (object map[string]any) {
	if blocks := Blocks(answer); len(blocks) == 1 && (blocks[0].Language == "json" || blocks[0].Language == "") {
		answer = blocks[0].Code
	}
	for _, line := range []int{0, strings.Index(answer, "\n{") + 1} {
		if object == nil && json.NewDecoder(strings.NewReader(answer[line:])).Decode(&object) != nil {
			object = nil
		}
		if len(Blocks(answer)) > 0 {
			break
		}
	}
	return object
}

// members returns the texts that some keys have, at any depth.
func members(value any, keys string) (texts []string) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			texts = append(texts, members(item, keys)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			items, isList := v[key].([]any)
			if !isList {
				items = []any{v[key]}
			}
			for _, item := range items {
				if text, ok := item.(string); ok && slices.Contains(strings.Fields(keys), strings.ToLower(key)) {
					texts = append(texts, text)
				}
			}
			texts = append(texts, members(v[key], keys)...)
		}
	}
	return texts
}

// typedPart returns a block's text without the comments around it. Of a transcript it keeps the lines after a prompt,
// and not their output.
func typedPart(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if !strings.Contains(text, "<<") {
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "#!") })
	}
	if len(lines) == 0 || !strings.HasPrefix(lines[0], "$ ") {
		return strings.TrimSpace(strings.Join(lines, "\n"))
	}
	var typed []string
	for _, line := range lines {
		if rest, prompted := strings.CutPrefix(line, "$ "); prompted || strings.HasSuffix(typed[len(typed)-1], `\`) {
			typed = append(typed, rest)
		}
	}
	return strings.TrimSpace(strings.Join(typed, "\n"))
}

// isCommand trusts a labelled text to name programs that are not installed. One without a label is often output.
func isCommand(line string, labelled bool, known func(string) bool) bool {
	file := parse.Tree(line)
	if file == nil || len(file.Stmts) == 0 {
		return false
	}
	for node := range syntax.Preorder(file) {
		// cp <source> <target> x would parse, and empty a file.
		if r, ok := node.(*syntax.Redirect); ok && r.Op == syntax.RdrIn && strings.HasPrefix(line[r.End().Offset():], ">") {
			return false
		}
	}
	for i, stmt := range file.Stmts {
		call, _ := stmt.Cmd.(*syntax.CallExpr)
		if call == nil || len(call.Args) == 0 {
			continue
		}
		name := call.Args[0].Lit()
		foreign := name != "" && !known(name) && !strings.Contains(name, "/")
		odd := name != strings.ToLower(name) || strings.HasSuffix(name, ":") || strings.Trim(name, "0123456789.-*") == ""
		if foreign && (odd || !labelled && i == 0) || classify.Classify(line[call.Pos().Offset():call.End().Offset()], known) != classify.Command {
			return false
		}
	}
	return true
}

// Prose returns an answer as Markdown. One that is all JSON gets the three parts of an explanation.
func Prose(answer string) string {
	object := soleObject(answer)
	var parts []string
	for _, part := range [][2]string{{"Error", "error"}, {"Cause", "cause reason why explanation"}, {"Fix", "fix fixes solution"}} {
		if texts := members(object, part[1]); len(texts) > 0 {
			parts = append(parts, "**"+part[0]+":** "+strings.Join(texts, "\n"))
		}
	}
	if parts == nil {
		return answer
	}
	for _, command := range members(object, "command commands cmd") {
		parts = append(parts, "```sh\n"+command+"\n```")
	}
	return strings.Join(parts, "\n")
}

// Cause returns the line of an explanation that says why, or "".
func Cause(answer string) string {
	return strings.TrimRight(plaintext.FirstMatch(`(?im)^[#*\s\d.-]*Cause[:*\s]+([^\n]{1,200})`, Prose(answer)), " .*")
}
