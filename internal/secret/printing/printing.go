// Package printing recognises the commands that print secrets, such as env and `cat .env`. Masking cannot be trusted
// with their output, so it is withheld from models altogether.
//
// Start at [Command], which judges a command that is about to start. [Line] judges shell source that runs out of
// sight, as that of `ssh host '...'` does. files.go has the programs that print a file, and tools.go those that print
// secrets of their own.
package printing

import (
	"slices"
	"strings"
	"sync/atomic"

	"copsh/internal/secret"
	"copsh/internal/sys/cmdline"
)

// Surroundings describes a command beyond its arguments. It is asked only when that matters.
type Surroundings interface {
	Dir() string
	// InputPath returns the path of the file that is the command's standard input, or "".
	InputPath() string
	// Source returns the command as it was written.
	Source() string
	Variable(name string) string
}

// maxDepth is how many wrappers and lines may stand inside each other. What is deeper counts as printing secrets.
const maxDepth = 16

// judge decides about commands.
type judge struct {
	// around is nil where the files cannot be seen: on another host, or in a line that may change its directory.
	around Surroundings
	// variables has the values that the source being judged gives its variables. A loop gives one several.
	variables map[string][]string
	depth     int
}

// Command reports whether a command prints secrets on its standard output. args are its expanded arguments.
// It is called for every command of a typed line, and so returns at once for a name that it does not know.
func Command(args []string, around Surroundings) bool {
	c := cmdline.Command{Args: args}
	j := judge{around: around}
	// The commonest builtins come first, since a loop may run them a million times.
	switch program := programOf(c); program {
	case "echo", "printf":
		return j.passesOn(c)
	case "set", "export", "declare", "typeset", "readonly", "local":
		return printsVariables(c)
	default:
		return knownPrograms()[program] && (j.command(c) || j.passesOn(c))
	}
}

// programOf returns the name of a command without its directory.
func programOf(c cmdline.Command) string {
	name := c.Arg(0)
	return name[strings.LastIndexByte(name, '/')+1:]
}

// passesOn reports whether a command such as cat or echo is handed secrets by a redirection or a substitution.
func (j judge) passesOn(c cmdline.Command) bool {
	if !printsInput(c) {
		return false
	}
	if input := j.around.InputPath(); input != "" && isCredentialsInput(input) {
		return true
	}
	source := j.around.Source()
	hasCommand := strings.Count(source, "$(") > strings.Count(source, "$((") || strings.Contains(source, "`")
	return (hasCommand || strings.Contains(source, "<(")) && j.substitutionsPrint(source)
}

// lastHarmlessInput saves judging the file of `while read line; do echo "$line"; done <file` for each of its lines.
var lastHarmlessInput atomic.Value

func isCredentialsInput(path string) bool {
	if lastHarmlessInput.Load() == path {
		return false
	}
	if secret.IsCredentialsFile(path) {
		return true
	}
	lastHarmlessInput.Store(path)
	return false
}

func (j judge) command(c cmdline.Command) bool {
	j.depth++
	if j.depth > maxDepth {
		return true
	}
	if len(c.Args) == 0 {
		return false
	}
	if inner, isText, found := commandInside(c); found {
		// The command inside may run as another user, in another directory or on another host.
		j.around = nil
		if isText {
			return j.line(strings.Join(inner, " "))
		}
		return j.command(cmdline.Command{Args: inner})
	}
	return printsVariables(c) || j.printsFile(c) || isSecretTool(c)
}

// printsVariables recognises the commands that list the environment or the shell's variables.
func printsVariables(c cmdline.Command) bool {
	namesSecret := func() bool {
		names := c.Operands()
		return len(names) == 0 || slices.ContainsFunc(names, secret.IsSecretName)
	}
	switch programOf(c) {
	case "env":
		// It has no command to run.
		return !c.AsksForHelp()
	case "printenv":
		return namesSecret() && !c.AsksForHelp()
	case "set":
		return len(c.Args) == 1
	case "export", "declare", "typeset", "readonly", "local":
		options := shortOptions(c)
		prints := strings.Contains(options, "p") || !slices.ContainsFunc(c.Args[1:], isOperand)
		return prints && namesSecret() && !strings.ContainsAny(options, "fF")
	case "ps":
		// An e among the options that have no dash adds each process's environment.
		return !strings.HasPrefix(c.Arg(1), "-") && strings.Contains(c.Arg(1), "e")
	}
	return false
}

func isOperand(arg string) bool { return !strings.HasPrefix(arg, "-") }

// shortOptions returns the letters of all the options that have one dash.
func shortOptions(c cmdline.Command) string {
	letters := ""
	for _, arg := range c.Args[1:] {
		if strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") {
			letters += arg[1:]
		}
	}
	return letters
}
