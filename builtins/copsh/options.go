package copsh

import (
	"flag"

	"copsh/internal/sys/cmdline"
	"copsh/interp"
)

// newFlags returns the options of a subcommand.
func newFlags(sh *interp.Shell, name string) *flag.FlagSet {
	flags := flag.NewFlagSet("copsh "+name, flag.ContinueOnError)
	flags.SetOutput(sh.Writer(2))
	flags.Usage = func() { sh.PrintStderr("usage: " + find(name).usage() + "\n") }
	return flags
}

// parseAnywhere parses options that may also follow the operands, and returns those.
func parseAnywhere(flags *flag.FlagSet, args []string, most int) (operands []string, ok bool) {
	for ; flags.Parse(args) == nil; args = flags.Args()[1:] {
		if flags.NArg() == 0 {
			return operands, true
		}
		if operands = append(operands, flags.Arg(0)); len(operands) > most {
			flags.Usage()
			break
		}
	}
	return nil, false
}

// lineOf returns the line that some arguments give. One is the line itself, and more are the words of a command.
func lineOf(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	return cmdline.Join(args...)
}
