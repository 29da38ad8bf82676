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
	name     string // of the shell
	operands []string
	options  []option

	command, fromStdin      bool
	interactive, login      bool
	noRC, noProfile         bool
	noEditing, restricted   bool
	rcFile                  string
	assist, noAssist        bool
	wantsHelp, wantsVersion bool
}

// option is an option of set or shopt.
type option struct {
	name      string
	shopt, on bool
}

func parseInvocation(args []string) (*invocation, error) {
	inv := &invocation{name: args[0], operands: args[1:], login: strings.HasPrefix(args[0], "-")}
	for len(inv.operands) > 0 {
		arg := inv.operands[0]
		if arg == "" || arg[0] != '-' && arg[0] != '+' {
			break
		}
		if inv.operands = inv.operands[1:]; arg == "-" || arg == "--" {
			break
		}
		known, err := inv.readLong(arg)
		if !known {
			err = inv.readGroup(arg)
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

func (inv *invocation) argumentOf(flag string) (string, error) {
	if len(inv.operands) == 0 {
		return "", fmt.Errorf("%s: option requires an argument", flag)
	}
	value := inv.operands[0]
	inv.operands = inv.operands[1:]
	return value, nil
}

// readLong reads a long option, which bash also takes with one dash.
func (inv *invocation) readLong(arg string) (known bool, err error) {
	switches := map[string]*bool{
		"login": &inv.login, "norc": &inv.noRC, "noprofile": &inv.noProfile, "noediting": &inv.noEditing,
		"assist": &inv.assist, "no-assist": &inv.noAssist, "help": &inv.wantsHelp, "version": &inv.wantsVersion,
		"restricted": &inv.restricted,
	}
	switch name := strings.TrimPrefix(arg[1:], "-"); {
	case arg[0] != '-':
		return false, nil
	case switches[name] != nil:
		*switches[name] = true
	case name == "posix" || name == "verbose":
		inv.options = append(inv.options, option{name: name, on: true})
	case name == "rcfile" || name == "init-file":
		inv.rcFile, err = inv.argumentOf(arg)
	case arg[1] == '-':
		err = fmt.Errorf("%s: invalid option", arg)
	default:
		return false, nil
	}
	return true, err
}

func (inv *invocation) readGroup(group string) (err error) {
	switches := map[byte]*bool{'c': &inv.command, 's': &inv.fromStdin, 'l': &inv.login}
	for _, letter := range []byte(group[1:]) {
		o := option{interp.OptionOfLetter(letter), letter == 'O', group[0] == '-'}
		switch {
		case letter == 'i':
			// To bash, +c, +s and +l are the same as with a dash, but +i is not.
			inv.interactive = o.on
			continue
		case letter == 'r' && (o.on || !inv.restricted):
			inv.restricted = o.on
			continue
		case switches[letter] != nil:
			*switches[letter] = true
			continue
		case letter == 'o' || letter == 'O':
			if o.name, err = inv.argumentOf(group); err != nil {
				return err
			}
		case o.name == "":
			return fmt.Errorf("%c%c: invalid option", group[0], letter)
		}
		inv.options = append(inv.options, o)
	}
	return nil
}

// config returns $0, the positional parameters and the rest that a shell starts from.
func (inv *invocation) config() interp.Config {
	c := interp.Config{Name: inv.name, Params: inv.operands, Source: "s", Interactive: inv.interactive, Login: inv.login}
	if inv.fromStdin {
		return c
	}
	if c.Source = ""; inv.command {
		c.Source, c.Params = "c", c.Params[1:]
	}
	if len(c.Params) > 0 {
		c.Name, c.Params = c.Params[0], c.Params[1:]
	}
	return c
}

// calledAs reports whether the shell was started by some name, as a login shell or not.
func (inv *invocation) calledAs(name string) bool {
	return strings.TrimPrefix(filepath.Base(inv.name), "-") == name
}

// asksFor reports whether the command line turns an option of set on.
func (inv *invocation) asksFor(name string) bool {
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

// subcommand returns the one that is to run, or "". A regular file of its name is a script, as it is to bash.
func (inv *invocation) subcommand() string {
	if inv.command || inv.fromStdin || !copsh.IsSubcommand(inv.operands[0]) {
		return ""
	}
	if info, err := os.Stat(inv.operands[0]); err == nil && info.Mode().IsRegular() {
		return ""
	}
	return inv.operands[0]
}
