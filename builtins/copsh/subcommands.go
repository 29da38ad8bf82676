package copsh

import "strings"

type subcommand struct {
	name     string
	operands string
	// summary is its line in the list of subcommands, and details are what its own help adds.
	summary, details string
	run              func(env Env, args []string) int
}

// subcommands returns them all, in the order of the help. It is a function because the help is one of them, and so
// that a script does not pay for the table.
func subcommands() []subcommand {
	return []subcommand{
		{name: "ask", operands: "QUESTION", run: ask, summary: "ask the model; piped input is attached"},
		{
			name: "explain", run: explain,
			summary: "have the model explain the last failure",
			details: "That is this shell's, or if it has had none, the latest of any shell.",
		},
		{
			name: "chat", operands: "[--rule RULE]...", run: chat,
			summary: "talk with the model",
			details: "A rule is a persona, a file, a URL or an alias from rules.json.\n\n" + chatHelp,
		},
		{
			name: "agent", operands: "[--yes] [--sandbox] TASK", run: runAgent,
			summary: "carry out a task in a terminal",
			details: "Each command is shown for approval. --yes lets ordinary ones run; a risky one still needs a " +
				"typed yes.\n--sandbox confines the commands to the project, and asks only about a step that needs " +
				"more.\nCtrl-T takes over the keyboard and hands it back, and Ctrl-C stops the agent.",
		},
		{
			name: "run", operands: "LINE", run: runWithReport,
			summary: "run a line with a report",
			details: "The report has the checks, the exit status, the time and the output.",
		},
		{
			name: "check", operands: "[--json] [--] LINE", run: check,
			summary: "warnings and risks for a line",
			details: "It runs nothing.",
		},
		{
			name: "fix", operands: "[--json] --status N --command LINE", run: fix,
			summary: "offline fixes for a failure",
			details: "The failure's output is read from stdin.",
		},
		{
			name: ApplyFlag, operands: "FILE SUM PLACE OLD NEW...", run: apply,
			summary: "make the edit of a fix",
			details: "copsh fix writes this command. SUM is the start of the file's SHA-256, and PLACE is " +
				"LINE:COLUMN or all.\nA further file follows --. Nothing is written unless all of it fits, and " +
				"copsh undo takes it back.",
		},
		{
			name: "undo", operands: "[--yes] [--list] [--clear] [N]", run: undo,
			summary: "restore the files of a checkpoint",
			details: "That is the last one, or the Nth last. It shows what it will restore and asks, unless --yes is " +
				"given.\nA file that has changed since is left alone, with status 1. A second undo takes back the " +
				"first.\n--list shows the checkpoints, or the files of the Nth, and --clear forgets them all.",
		},
		{
			name: "output", operands: "[N]", run: printOutput,
			summary: "print a line's output again",
			details: "That is the last line's, or the Nth last's. It runs nothing. Lines that call copsh output " +
				"are not counted,\nso you can search the same output twice.",
		},
		{
			name: "history", operands: "[--json] [--here] [--failed] [--since WHEN] [WORD...] | --import",
			run: searchHistory, summary: "search the history, or import another's",
			details: "A line has to have each WORD, in any order and case. Put -- before a word\n" +
				"that starts with a dash. --here keeps the lines that ran in this directory,\n" +
				"and --failed those with a status other than 0.\n" +
				"WHEN is such as 2h, 3d, \"2 weeks ago\", today, yesterday, 2025-03-31 or 14:00.\n" +
				"A terminal gets the latest 1000 matches, with the latest last. A pipe or\n" +
				"--json gets them all, with the latest first.\n" +
				"--import takes in the histories of zsh, fish and atuin, once each.",
		},
		{
			name: "mcp", run: serveMCP,
			summary: "show your terminal to a coding agent",
			details: "It serves MCP on stdio, with the read-only tools history, output, check and fix. Secrets are " +
				"masked.\nGive your client the command copsh with the argument mcp, as in: " +
				"claude mcp add copsh -- copsh mcp",
		},
		{name: "detect", operands: "[--path DIR] [--json]", run: detect, summary: "name the projects in a directory"},
		{
			name: "validate", operands: "[--path DIR] [--json]", run: validate,
			summary: "check the tools against the project",
			details: "The status is 1 if a check fails.",
		},
		{name: "errors", operands: "[show N | clear]", run: pastErrors, summary: "past failures and their fixes"},
		{
			name: "auth", operands: "[--remove] [PROVIDER]", run: auth,
			summary: "save an API key",
			details: "The key is typed unseen, or piped in. It is kept in the system's keyring, or else in a file " +
				"of mode 600.",
		},
		{
			name: "model", operands: "[--list] [PROVIDER] [MODEL]", run: chooseModel,
			summary: "choose the provider and the model",
			details: "What is not named is picked from the live list.",
		},
		{
			name: "config", operands: "[get|set|unset] [KEY [VALUE]]", run: configure,
			summary: "read and change the settings",
			details: "Alone, it lists them. config path names the file.",
		},
		{
			name: "doctor", operands: "[--startup]", run: doctor,
			summary: "check the set-up, and say what to fix",
			details: "--startup prints only the files that this shell read as it started, with their times. " +
				"The status is 1 if there is a problem.",
		},
		{
			name: "install", operands: "[--undo] [--yes]", run: install,
			summary: "make copsh the login shell",
			details: "It tries your start-up files, says what it will change, and asks, unless --yes is given. " +
				"--undo goes back.",
		},
		{name: "help", operands: "[SUBCOMMAND]", run: help, summary: "show the commands and options"},
	}
}

func findSubcommand(name string) (found subcommand, ok bool) {
	for _, s := range subcommands() {
		if s.name == name {
			return s, true
		}
	}
	return subcommand{}, false
}

func (s subcommand) usage() string { return strings.TrimSpace("copsh " + s.name + " " + s.operands) }

// Subcommands returns the summary of each subcommand that people type, by name.
func Subcommands() map[string]string {
	summaries := map[string]string{}
	for _, s := range subcommands() {
		summaries[s.name] = s.summary
	}
	delete(summaries, ApplyFlag)
	return summaries
}

// IsSubcommand reports whether a word names a subcommand.
func IsSubcommand(name string) bool {
	_, ok := findSubcommand(name)
	return ok
}
