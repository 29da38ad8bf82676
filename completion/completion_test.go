package completion_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"copsh/completion"
	"copsh/internal/sys/cmdline"
	"copsh/interp"
)

// A line that is being typed may be anything, and a fault here would end the shell.
func TestAnyLineCanBeCompletedAtAnyPlace(t *testing.T) {
	pieces := []string{
		" ", " ", " ", " ", "tool", "sudo", "env", "time", "which", "set", "copsh", "-p", "-u", "--", "--a=", "A=1",
		"a=(", "2", ">", "<", "&", "|", ";", "(", ")", "$(", "`", "'", `"`, `\`, "\n", "\\\n", "$", "~", "%", "é", ":",
		"@", "{", "*", "loop", "piped", "spaced", "empty",
	}
	t.Chdir(t.TempDir())
	sh := interp.New(interp.Config{})
	sh.Set("PATH", t.TempDir())
	sh.SetOption("expand_aliases", true, true)
	for name, text := range map[string]string{"loop": "loop -x", "piped": "a | >b", "spaced": "sudo ", "empty": ""} {
		sh.EditTable(interp.Aliases)[name] = text
	}
	choices := func() cmdline.Choices { return cmdline.Choices{List: []cmdline.Choice{{Word: "tool"}, {Word: "--"}}} }
	completer := completion.Completer{
		Shell:      sh,
		Known:      func([]string) cmdline.Choices { return choices() },
		OwnChoices: func([]string) []cmdline.Choice { return []cmdline.Choice{{Word: "--all"}} },
	}

	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var parts []string
		for range 1 + random.IntN(8) {
			parts = append(parts, pieces[random.IntN(len(pieces))])
		}
		line := strings.Join(parts, "")
		cursor := len(strings.Join(parts[:len(parts)-random.IntN(2)], ""))
		func() {
			defer func() {
				if fault := recover(); fault != nil {
					t.Fatalf("%q at %d: %v", line, cursor, fault)
				}
			}()
			result := completer.Complete(line, cursor)
			if len(result.Candidates) > 0 {
				result.Extend(sh, line[result.Start:cursor])
				result.Narrow(sh, line, len(line))
			}
			search := completion.Guess(sh, line, func([]string) func() cmdline.Choices { return choices })
			if search == nil {
				return
			}
			if guess := search(t.Context()); guess != "" && !strings.HasPrefix(guess, line) {
				t.Errorf("the guess for %q is %q", line, guess)
			}
		}()
	}
}
