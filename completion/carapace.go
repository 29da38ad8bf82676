package completion

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"copsh/internal/plaintext"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/probe"
)

// carapaceExport is what `carapace NAME export NAME ARGUMENT...` prints. For a name that it does not know, it prints
// nothing.
type carapaceExport struct {
	// NoSpace has the last characters after which a value goes on. A * stands for all.
	NoSpace string `json:"nospace"`
	Values  []struct {
		// Value is the whole word, without quotes.
		Value       string `json:"value"`
		Description string `json:"description"`
	} `json:"values"`
}

// completeWithCarapace completes the argument with carapace, if the user has that. Its completers run tools such as
// make and gradle, so like any other program that Tab starts it runs away from the folder.
func (a argument) completeWithCarapace() Result {
	program := a.command.Which("carapace")
	if program == "" || a.folder.Holds(program) || !a.isInstalledProgram() || a.folder.NamesAPlace() {
		return Result{}
	}
	name := path.Base(a.words[0])
	if strings.HasPrefix(name, "-") {
		return Result{}
	}
	var export carapaceExport
	output := a.askTool(program, slices.Concat([]string{name, "export", name}, a.words[1:]))
	if json.Unmarshal([]byte(output), &export) != nil {
		return Result{}
	}

	var choices []cmdline.Choice
	for _, value := range export.Values {
		description := strings.Join(strings.Fields(plaintext.Safe(value.Description)), " ")
		choices = append(choices, cmdline.Choice{Word: value.Value, Description: description})
	}
	result := matchChoices(a.Shell, a.place, a.place.wordStart, choices)
	for i, candidate := range result.Candidates {
		goesOn := func(last rune) bool { return last == '*' || strings.HasSuffix(candidate.Display, string(last)) }
		if strings.ContainsFunc(export.NoSpace, goesOn) {
			result.Candidates[i].Ending = ""
		}
	}
	return result
}

// askTool returns what a program prints in the empty directory. Ctrl-C kills it, and ends the completion.
func (a argument) askTool(program string, args []string) (output string) {
	ctx, cancel := context.WithTimeout(context.Background(), sourceTimeout)
	defer cancel()
	printed := make(chan string, 1)
	go func() {
		defer cancel()
		printed <- probe.RunTool(ctx, a.command, probe.EmptyDir(), program, args...)
	}()
	a.Shell.Await(ctx.Done())
	return <-printed
}
