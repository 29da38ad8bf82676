package copsh

import (
	"flag"

	"copsh/internal/sys/cmdline"
)

// newFlags returns an empty set of flags for a subcommand, which reports errors on the shell's stderr.
func (env Env) newFlags(name string) *flag.FlagSet {
	flags := flag.NewFlagSet("copsh "+name, flag.ContinueOnError)
	flags.SetOutput(env.Shell.Writer(2))
	flags.Usage = func() { env.misuse(name) }
	return flags
}

// misuse prints a subcommand's usage, and returns the status for a bad command line.
func (env Env) misuse(name string) int {
	s, _ := findSubcommand(name)
	env.Shell.PrintStderr("usage: " + s.usage() + "\n")
	return statusMisuse
}

// parseAnywhere parses flags that may also follow the operands, and returns the operands. It has reported any error.
func parseAnywhere(flags *flag.FlagSet, args []string, maxOperands int) (operands []string, ok bool) {
	for {
		if err := flags.Parse(args); err != nil {
			return nil, false
		}
		if flags.NArg() == 0 {
			return operands, true
		}
		if len(operands) == maxOperands {
			flags.Usage()
			return nil, false
		}
		operands = append(operands, flags.Arg(0))
		args = flags.Args()[1:]
	}
}

// lineOf returns the line that some operands give. One operand is the line itself, and several are the words of a
// command.
func lineOf(operands []string) string {
	if len(operands) == 1 {
		return operands[0]
	}
	return cmdline.Join(operands...)
}

func (env Env) refuseLongLine() int {
	env.Shell.PrintStderr("copsh: the line is longer than 64 KiB\n")
	return statusMisuse
}
