package shell

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"copsh/builtins/copsh"
	"copsh/interp"
)

// invocation is the command line.
type invocation struct {
	name     string // of the shell, as in argv[0]
	operands []string
	options  []option

	// command is set by -c. fromStdin is set by -s, or if there is neither -c nor a script.
	command, fromStdin      bool
	interactive, login      bool
	noRC, noProfile         bool
	noEditing, restricted   bool
	rcFile                  string
	assist, noAssist        bool
	wantsHelp, wantsVersion bool
	// applies is set for the command of a fix that edits files.
	applies bool

	// assisted is set if what the shell runs gets warnings and fixes.
	assisted bool
}

// option is an option of set or shopt.
type option struct {
	name      string
	shopt, on bool
}

func parseInvocation(args []string) (*invocation, error) {
	// login(1) starts a shell with a dash before its name.
	inv := &invocation{name: args[0], operands: args[1:], login: strings.HasPrefix(args[0], "-")}
	if len(args) > 1 && args[1] == copsh.ApplyFlag {
		inv.applies = true
		inv.restricted = inv.calledAs("rbash")
		return inv, nil
	}
	for len(inv.operands) > 0 {
		arg := inv.operands[0]
		if !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") {
			break
		}
		inv.operands = inv.operands[1:]
		if arg == "-" || arg == "--" {
			break
		}
		isLong, err := inv.readLongOption(arg)
		if !isLong {
			err = inv.readLetters(arg)
		}
		if err != nil {
			return nil, err
		}
	}

	if inv.command && len(inv.operands) == 0 {
		return nil, errors.New("-c: option requires an argument")
	}
	inv.restricted = inv.restricted || inv.calledAs("rbash")
	inv.fromStdin = !inv.command && (inv.fromStdin || len(inv.operands) == 0)
	return inv, nil
}

// takeArgument removes and returns the argument that follows a flag.
func (inv *invocation) takeArgument(flag string) (string, error) {
	if len(inv.operands) == 0 {
		return "", fmt.Errorf("%s: option requires an argument", flag)
	}
	value := inv.operands[0]
	inv.operands = inv.operands[1:]
	return value, nil
}

// readLongOption reads an option such as --login, which bash also takes with one dash.
func (inv *invocation) readLongOption(arg string) (isLong bool, err error) {
	if !strings.HasPrefix(arg, "-") {
		return false, nil
	}
	name := strings.TrimPrefix(arg[1:], "-")
	switch name {
	case "login":
		inv.login = true
	case "norc":
		inv.noRC = true
	case "noprofile":
		inv.noProfile = true
	case "noediting":
		inv.noEditing = true
	case "restricted":
		inv.restricted = true
	case "assist":
		inv.assist = true
	case "no-assist":
		inv.noAssist = true
	case "help":
		inv.wantsHelp = true
	case "version":
		inv.wantsVersion = true
	case "posix", "verbose":
		inv.options = append(inv.options, option{name: name, on: true})
	case "rcfile", "init-file":
		inv.rcFile, err = inv.takeArgument(arg)
	default:
		if strings.HasPrefix(arg, "--") {
			return true, fmt.Errorf("%s: invalid option", arg)
		}
		return false, nil
	}
	return true, err
}

// readLetters reads a group of short options, such as -ec or +x.
func (inv *invocation) readLetters(group string) error {
	on := group[0] == '-'
	for _, letter := range []byte(group[1:]) {
		switch {
		// To bash, +c, +s and +l are the same as with a dash, but +i is not.
		case letter == 'c':
			inv.command = true
		case letter == 's':
			inv.fromStdin = true
		case letter == 'l':
			inv.login = true
		case letter == 'i':
			inv.interactive = on
		// +r cannot undo an earlier -r.
		case letter == 'r' && (on || !inv.restricted):
			inv.restricted = on
		case letter == 'o' || letter == 'O':
			name, err := inv.takeArgument(group)
			if err != nil {
				return err
			}
			inv.options = append(inv.options, option{name: name, shopt: letter == 'O', on: on})
		default:
			name := interp.OptionOfLetter(letter)
			if name == "" {
				return fmt.Errorf("%c%c: invalid option", group[0], letter)
			}
			inv.options = append(inv.options, option{name: name, on: on})
		}
	}
	return nil
}

// config returns $0, the positional parameters and the rest that a shell starts from.
func (inv *invocation) config(environ []string, regular map[string]interp.Builtin) interp.Config {
	c := interp.Config{
		Name:        inv.name,
		Params:      inv.operands,
		Interactive: inv.interactive,
		Login:       inv.login,
		Environ:     environ,
		Builtins:    regular,
	}
	if inv.fromStdin {
		c.Source = "s"
		return c
	}
	if inv.command {
		c.Source = "c"
		c.Params = c.Params[1:]
	}
	// The script, or the first operand after the commands, becomes $0.
	if len(c.Params) > 0 {
		c.Name = c.Params[0]
		c.Params = c.Params[1:]
	}
	return c
}

// calledAs reports whether the shell was started by some name, as a login shell or not.
func (inv *invocation) calledAs(name string) bool {
	return strings.TrimPrefix(filepath.Base(inv.name), "-") == name
}

// turnsOn reports whether the command line turns an option of set on.
func (inv *invocation) turnsOn(name string) bool {
	on := false
	for _, o := range inv.options {
		if o.name == name && !o.shopt {
			on = o.on
		}
	}
	return on
}

// version returns what --version prints. Tools that find a shell named bash look for bash's words there.
func (inv *invocation) version() string {
	if inv.calledAs("bash") {
		return "GNU bash, version " + interp.BashVersion + ", as implemented by copsh " + copsh.FullVersion()
	}
	return fmt.Sprintf("copsh, version %s (the language of bash %s)", copsh.FullVersion(), interp.BashVersion)
}

// isStartedByMCPClient reports whether this is `copsh mcp` alone, with a pipe or a socket at each end. An editor starts
// that in any folder that it opens, and must not run a file named mcp there.
func (inv *invocation) isStartedByMCPClient() bool {
	isConnected := func(stream *os.File) bool {
		info, err := stream.Stat()
		return err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0
	}
	standsInForAnother := inv.calledAs("bash") || inv.calledAs("sh") || inv.calledAs("rbash")
	isAlone := len(inv.operands) == 1 && inv.operands[0] == "mcp"
	return isAlone && !standsInForAnother && isConnected(os.Stdin) && isConnected(os.Stdout)
}

// subcommand returns the one that is to run, or "". A regular file of its name is a script, as it is to bash.
func (inv *invocation) subcommand() string {
	if inv.command || inv.fromStdin || !copsh.IsSubcommand(inv.operands[0]) {
		return ""
	}
	if inv.applies || inv.isStartedByMCPClient() {
		return inv.operands[0]
	}
	if info, err := os.Stat(inv.operands[0]); err == nil && info.Mode().IsRegular() {
		return ""
	}
	return inv.operands[0]
}
