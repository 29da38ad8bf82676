package copilot

import "copsh/interp"

// Usage describes the command line.
const Usage = `copsh ` + Version + `: a shell that runs bash's language, warns, corrects, repairs and answers

Usage:
  copsh [options] [script [arguments]]
  copsh [options] -c COMMANDS [name [arguments]]
  copsh run LINE                                run it with a report: checks, exit code, time and output
  copsh check [--json] [--] LINE                warnings and risks for a line; runs nothing
  copsh detect [--path DIR] [--json]            name the projects in a directory
  copsh validate [--path DIR] [--json]          check the tools against what the project asks for
  copsh errors [show N | clear]                 past failures and their fixes
  copsh ask QUESTION                            ask the model; piped input is attached
  copsh explain                                 have the model explain the last failure
  copsh fix [--json] --status N --command LINE  offline fixes for a failure whose output is on stdin
  copsh chat [--rule RULE]...                   a conversation; /help lists its commands
  copsh agent [--yes] TASK                      carry out a task in a terminal; Ctrl-T takes over
  copsh auth [--remove] [PROVIDER]              save an API key, typed or piped
  copsh model [--list] [PROVIDER] [MODEL]       choose the provider and the model
  copsh config [get|set|unset] [KEY [VALUE]]    read and change the settings
  copsh help

Options:
  -i  interactive    -l, --login  login shell    -s  read commands from stdin
  -e, -u, -x, -o NAME, -O NAME and the other options of set and shopt
  --norc  --noprofile  --rcfile FILE  --posix  --version  --help
  --assist, --no-assist                         turn warnings and fixes on or off

At the prompt:
  ?? QUESTION          ask the model
  COMMAND | ?? TEXT    ask about a command's output
  ??                   explain the last failure
`

func (c *Copilot) help(sh *interp.Shell, _ []string) int { return sh.Print("copsh", Usage) }
