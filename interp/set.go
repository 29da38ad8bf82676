package interp

import (
	"fmt"
	"slices"
	"strings"
)

// set is the builtin that changes options and the positional parameters. With no arguments it lists the variables.
func set(sh *Shell, args []string) int {
	args = args[1:]
	if len(args) == 0 {
		return sh.Print("set", sh.listVariables())
	}
	if !checkSetLetters(sh, args) {
		return sh.specialBuiltinError(2)
	}
	sawDoubleDash := false
	for len(args) > 0 && isOptionGroup(args[0]) {
		group := args[0]
		args = args[1:]
		if group == "--" {
			sawDoubleDash = true
			break
		}
		if group == "-" {
			// A lone dash ends the options too, and turns off -x and -v.
			sh.opts[optXtrace] = false
			sh.opts[optVerbose] = false
			break
		}
		var status int
		args, status = applyOptionGroup(sh, group, args)
		if status != 0 {
			return sh.specialBuiltinError(status)
		}
	}
	// `set -e` keeps the positional parameters, and `set --` clears them.
	if sawDoubleDash || len(args) > 0 {
		sh.params = slices.Clone(args)
		if sh.vars.FunctionScope() == 0 {
			sh.paramsVersion++
		}
	}
	return 0
}

// isOptionGroup reports whether an argument of set is a word of options, such as -eu or +x.
func isOptionGroup(arg string) bool { return arg != "" && (arg[0] == '-' || arg[0] == '+') }

// checkSetLetters looks for a bad option before any has taken effect, so that `set -e -Z` does not turn on -e.
// It prints the error, or the answer to --help, and then returns false.
func checkSetLetters(sh *Shell, args []string) bool {
	for i, arg := range args {
		if arg == "--help" {
			sh.printHelp("set")
			return false
		}
		followsDashO := i > 0 && isOptionGroup(args[i-1]) && strings.Contains(args[i-1], "o")
		if followsDashO && !isOptionGroup(arg) {
			continue
		}
		if arg == "-" || arg == "--" || !isOptionGroup(arg) {
			return true
		}
		if bad := strings.TrimLeft(arg[1:], optionLetters+"or"); bad != "" {
			sh.Errorf("set: %c%s: invalid option", arg[0], bad[:1])
			sh.Usage("set")
			return false
		}
	}
	return true
}

// applyOptionGroup applies a word such as -eo. Each o takes the name of an option from args; rest is what is left.
func applyOptionGroup(sh *Shell, group string, args []string) (rest []string, status int) {
	on := group[0] == '-'
	for _, letter := range []byte(group[1:]) {
		if letter != 'o' {
			if !applyOptionLetter(sh, letter, on) {
				sh.Errorf("set: %c%c: invalid option", group[0], letter)
				sh.Usage("set")
				return nil, 1
			}
			continue
		}
		if len(args) == 0 || args[0] == "" || isOptionGroup(args[0]) {
			// With no name, `set -o` prints a table and `set +o` prints commands.
			sh.Print("set", formatOptions(sh, OptionNames(false), false, !on))
			continue
		}
		if !sh.SetOption(args[0], false, on) {
			sh.Errorf("set: %s: invalid option name", args[0])
			return nil, 2
		}
		args = args[1:]
	}
	return args, 0
}

// applyOptionLetter turns the option of one letter on or off, and reports whether it could.
func applyOptionLetter(sh *Shell, letter byte, on bool) bool {
	if letter != 'r' {
		return sh.SetOption(OptionOfLetter(letter), false, on)
	}
	if on {
		sh.Restrict()
		return true
	}
	// `set +r` cannot lift the restrictions.
	return !sh.restricted
}

// formatOptions lists options of set, or of shopt if isShopt is true: as a table, or as the commands that would
// restore them.
func formatOptions(sh *Shell, names []string, isShopt, asCommands bool) string {
	turnOn, turnOff := "set -o", "set +o"
	if isShopt {
		turnOn, turnOff = "shopt -s", "shopt -u"
	}
	var out strings.Builder
	for _, name := range names {
		state, command := "off", turnOff
		if sh.Option(name) {
			state, command = "on", turnOn
		}
		if asCommands {
			fmt.Fprintf(&out, "%s %s\n", command, name)
		} else {
			fmt.Fprintf(&out, "%-15s\t%s\n", name, state)
		}
	}
	return out.String()
}

// shopt is the builtin that changes or shows bash's further options, or with -o those of set.
// When it shows named options, its status says whether they are all on.
func shopt(sh *Shell, args []string) (status int) {
	flags, names, ok := sh.ParseFlags(args, "opqsu")
	if !ok {
		return 2
	}
	isShopt := !flags.Has('o')
	on := flags.Has('s')
	off := flags.Has('u')
	if on && off {
		return sh.Errorf("shopt: cannot set and unset shell options simultaneously")
	}
	changes := on || off
	known := OptionNames(isShopt)
	var shown []string
	if len(names) == 0 {
		// `shopt -s` by itself lists the options that are on, and `shopt -u` those that are off.
		shown = slices.DeleteFunc(known, func(name string) bool { return changes && sh.Option(name) != on })
	}
	for _, name := range names {
		switch {
		case !isShopt && !isOption(name, false):
			sh.Errorf("shopt: %s: invalid option name", name)
			// In bash, `shopt -so nonsense` succeeds in spite of its message.
			if !changes {
				status = 1
			}
		case !slices.Contains(known, name):
			status = sh.Errorf("shopt: %s: invalid shell option name", name)
		case changes:
			sh.SetOption(name, isShopt, on)
		default:
			shown = append(shown, name)
			if !sh.Option(name) {
				status = 1
			}
		}
	}
	if !flags.Has('q') {
		sh.Print("shopt", formatOptions(sh, shown, isShopt, flags.Has('p')))
	}
	return status
}
