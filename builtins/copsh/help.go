package copsh

import (
	"fmt"
	"runtime/debug"
	"strings"

	"copsh/interp"
)

const options = `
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
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("%s+%.7s", Version, setting.Value)
			}
		}
	}
	return Version
}

// Usage describes the command line.
func Usage() string {
	text := "copsh " + Version + ": a shell that runs bash's language, warns, corrects, repairs and answers\n\nUsage:\n" +
		"  copsh [options] [script [arguments]]\n  copsh [options] -c COMMANDS [name [arguments]]\n"
	for _, s := range subcommands {
		const column = 38
		usage := s.usage()
		if len(usage) >= column {
			text, usage = text+"  "+usage+"\n", ""
		}
		text += fmt.Sprintf("  %-*s%s\n", column, usage, s.about)
	}
	return text + options
}

func (c *Copilot) help(sh *interp.Shell, args []string) int {
	if len(args) == 0 {
		return sh.Print("copsh", Usage())
	}
	s := find(args[0])
	if s.run == nil {
		complain(sh, fmt.Errorf("there is no subcommand %s; copsh help lists them", args[0]))
		return misuse
	}
	about := strings.ToUpper(s.about[:1]) + s.about[1:]
	return sh.Print("copsh", strings.TrimSpace("usage: "+s.usage()+"\n\n"+about+".\n"+s.details)+"\n")
}
