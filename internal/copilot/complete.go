package copilot

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"copsh/internal/plaintext"
	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
)

// maxDescriptionBytes is more than a row of a terminal has room for. The body of a script may be of any length.
const maxDescriptionBytes = 1000

// Complete returns what the plugins offer for the last of a command's words, which is the one being typed. Any
// assignments come first. It only reads files, and prints nothing, since a line is being edited. Each description is
// one line, with no secret in it.
func (c *Copilot) Complete(words []string) cmdline.Choices {
	if len(words) < 2 {
		return cmdline.Choices{}
	}
	choices := c.PrepareChoices(words)()
	if len(choices.List) == 0 {
		return choices
	}
	masker := c.secrets().masker
	// Thousands of names may share a few descriptions.
	shown := map[string]string{}
	for i, choice := range choices.List {
		if _, isKnown := shown[choice.Description]; !isKnown {
			shown[choice.Description] = fitToShow(choice.Description, masker)
		}
		choices.List[i].Description = shown[choice.Description]
	}
	return choices
}

// PrepareChoices returns the search for what [Copilot.Complete] offers, which any goroutine may run. Its descriptions
// are not fit to be shown.
func (c *Copilot) PrepareChoices(words []string) func() cmdline.Choices {
	var assignments, args []string
	for _, word := range words[:len(words)-1] {
		name, value, isAssignment := strings.Cut(word, "=")
		if isAssignment && len(args) == 0 {
			assignments = append(assignments, name+"="+c.expandPlainly(value))
		} else {
			args = append(args, c.expandPlainly(word))
		}
	}
	if len(args) == 0 {
		return func() cmdline.Choices { return cmdline.Choices{} }
	}
	command := c.Command(append(args, words[len(words)-1])...)
	command.Env = slices.Concat(command.Env, assignments)
	plugins := c.loadSettings().plugins
	return func() cmdline.Choices { return plugins.Complete(command) }
}

// expandPlainly expands only ~ and plain variables in a word, which may say where the project is, as in make -C "$src".
func (c *Copilot) expandPlainly(word string) string {
	if word == "~" || strings.HasPrefix(word, "~/") {
		word = "$HOME" + word[1:]
	}
	return cmp.Or(os.Expand(word, c.get), word)
}

func fitToShow(description string, masker *secret.Masker) string {
	start := strings.ToValidUTF8(description[:min(len(description), maxDescriptionBytes)], "")
	return strings.Join(strings.Fields(masker.Mask(plaintext.Safe(start))), " ")
}
