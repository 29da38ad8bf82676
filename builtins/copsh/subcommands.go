package copsh

import (
	"os"
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
	"copsh/interp"
)

type subcommand struct {
	name, operands, about string
	run                   func(c *Copilot, sh *interp.Shell, args []string) int
	// details are what its own help adds.
	details string
}

// subcommands are in the order of the help.
var subcommands []subcommand

func init() {
	subcommands = []subcommand{
		{"ask", "QUESTION", "ask the model; piped input is attached", (*Copilot).ask, ""},
		{"explain", "", "have the model explain the last failure", (*Copilot).explain, "That is this shell's, or if it has had none, the latest of any shell."},
		{"chat", "[--rule RULE]...", "talk with the model", (*Copilot).chat, "A rule is a persona, a file, a URL or an alias from rules.json.\n\n" + chatHelp},
		{
			"agent", "[--yes] TASK", "carry out a task in a terminal", (*Copilot).agent,
			"Each command is shown for approval. --yes lets ordinary ones run; a risky one still needs a typed yes.\n" +
				"Ctrl-T takes over the keyboard and hands it back, and Ctrl-C stops the agent.",
		},
		{"run", "LINE", "run a line with a report", (*Copilot).run, "The report has the checks, the exit status, the time and the output."},
		{"check", "[--json] [--] LINE", "warnings and risks for a line", (*Copilot).check, "It runs nothing."},
		{"fix", "[--json] --status N --command LINE", "offline fixes for a failure", (*Copilot).fix, "The failure's output is read from stdin."},
		{"detect", "[--path DIR] [--json]", "name the projects in a directory", (*Copilot).detect, ""},
		{"validate", "[--path DIR] [--json]", "check the tools against the project", (*Copilot).validate, "The status is 1 if a check fails."},
		{"errors", "[show N | clear]", "past failures and their fixes", (*Copilot).errors, ""},
		{
			"auth", "[--remove] [PROVIDER]", "save an API key", (*Copilot).auth,
			"The key is typed unseen, or piped in. It is kept in the system's keyring, or else in a file of mode 600.",
		},
		{"model", "[--list] [PROVIDER] [MODEL]", "choose the provider and the model", (*Copilot).model, "What is not named is picked from the live list."},
		{"config", "[get|set|unset] [KEY [VALUE]]", "read and change the settings", (*Copilot).config, "Alone, it lists them. config path names the file."},
		{
			"doctor", "[--startup]", "check the set-up, and say what to mend", (*Copilot).doctor,
			"--startup prints only the files that this shell read as it started, with their times. The status is 1 if there is a problem.",
		},
		{
			"install", "[--undo] [--yes]", "make copsh the login shell", (*Copilot).install,
			"It tries your start-up files, says what it will change, and asks, unless --yes is given. --undo goes back.",
		},
		{"help", "[SUBCOMMAND]", "show the commands and options", (*Copilot).help, ""},
	}
}

func find(name string) subcommand {
	if i := slices.IndexFunc(subcommands, func(s subcommand) bool { return s.name == name }); i >= 0 {
		return subcommands[i]
	}
	return subcommand{}
}

func (s subcommand) usage() string { return strings.TrimSpace("copsh " + s.name + " " + s.operands) }

// Subcommands describes each subcommand, by name.
func Subcommands() map[string]string {
	about := map[string]string{}
	for _, s := range subcommands {
		about[s.name] = s.about
	}
	return about
}

// IsSubcommand reports whether a word names a subcommand.
func IsSubcommand(name string) bool { return find(name).run != nil }

// Builtin is the copsh builtin. With no subcommand it starts a shell, as the program would.
func (c *Copilot) Builtin(sh *interp.Shell, args []string) int {
	// Its agent and its settings would lead out of a restricted shell.
	if sh.RefuseIfRestricted("copsh") {
		return 1
	}
	if len(args) > 1 && IsSubcommand(args[1]) && !sh.UnaryTest('f', args[1]) {
		if len(args) == 3 && slices.Contains([]string{"--help", "-h"}, args[2]) {
			return c.help(sh, args[1:2])
		}
		if sh.InProcessSubshell() {
			// It may be running beside the shell that c belongs to.
			c = &Copilot{last: c.last, Startup: c.Startup}
			defer c.Close()
		}
		return find(args[1]).run(c, sh, args[2:])
	}
	self, err := os.Executable()
	if err != nil {
		return sh.Errorf("copsh: %v", err)
	}
	return sh.Eval(cmdline.Join(append([]string{self}, args[1:]...)...))
}
