package copsh

import (
	"fmt"
	"runtime/debug"
	"strings"
)

// Version is the version of copsh. A release's build sets it from the tag.
var Version = "0.3.0"

// summaryColumn is where the summaries start in the list of subcommands.
const summaryColumn = 38

const optionsHelp = `
Options:
  -i  interactive    -l, --login  login shell    -s  read commands from stdin
  -e, -u, -x, -o NAME, -O NAME and the other options of set and shopt
  --norc  --noprofile  --noediting  --rcfile FILE  --posix  --version  --help
  --assist, --no-assist    turn warnings and fixes on or off

At the prompt:
  ?? QUESTION          ask the model
  COMMAND | ?? TEXT    ask about a command's output
  ??                   explain the last failure
`

// FullVersion is Version with the commit that was built, if Go has recorded it.
func FullVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return Version
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			return fmt.Sprintf("%s+%.7s", Version, setting.Value)
		}
	}
	return Version
}

// Usage describes the command line.
func Usage() string {
	var text strings.Builder
	fmt.Fprintf(&text, "copsh %s: a shell that runs bash's language, warns, corrects, repairs and answers\n\n", Version)
	text.WriteString("Usage:\n")
	text.WriteString("  copsh [options] [script [arguments]]\n")
	text.WriteString("  copsh [options] -c COMMANDS [name [arguments]]\n")
	for _, s := range subcommands() {
		usage := s.usage()
		if len(usage) >= summaryColumn {
			// The summary goes on the next line.
			fmt.Fprintf(&text, "  %s\n", usage)
			usage = ""
		}
		fmt.Fprintf(&text, "  %-*s%s\n", summaryColumn, usage, s.summary)
	}
	return text.String() + optionsHelp
}

func help(env Env, args []string) int {
	if len(args) == 0 {
		return env.print(Usage())
	}
	s, ok := findSubcommand(args[0])
	if !ok {
		printError(env.Shell, "there is no subcommand "+args[0]+"; copsh help lists them")
		return statusMisuse
	}
	sentence := strings.ToUpper(s.summary[:1]) + s.summary[1:] + "."
	text := "usage: " + s.usage() + "\n\n" + sentence + "\n" + s.details
	return env.print(strings.TrimSpace(text) + "\n")
}
