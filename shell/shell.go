// Package shell is copsh as a program: it reads the command line, decides what this process is to be, builds the
// interpreter and its help, reads the start-up files, and runs a script or the prompt loop.
//
// Start at [Main]. The prompt loop is in session.go, and capture.go decides whether the shell runs behind a relay.
package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	xterm "golang.org/x/term"

	"copsh/builtins"
	"copsh/builtins/copsh"
	"copsh/internal/config"
	"copsh/internal/copilot"
	"copsh/interp"
	"copsh/shell/capture"
	"copsh/shell/editor"
	"copsh/shell/host"
)

// statusMisuse is the status for a bad command line.
const statusMisuse = 2

// Main runs copsh on the process's descriptors, and returns its exit status.
func Main(args, environ []string) int { return mainWith(builtins.All(), args, environ) }

// mainWith is Main with a table of the regular builtins, such as cd and kill, to which tests can add.
func mainWith(regular map[string]interp.Builtin, args, environ []string) int {
	regular["bind"] = editor.Bind
	if status, isHelper := runHelper(regular, args, environ); isHelper {
		return status
	}

	inv, err := parseInvocation(args)
	switch {
	case err != nil:
		printError(args[0], fmt.Errorf("%w; see copsh --help", err))
		return statusMisuse
	case inv.wantsHelp:
		fmt.Print(copsh.Usage())
		return 0
	case inv.wantsVersion:
		fmt.Println(inv.version())
		return 0
	}
	if inv.fromStdin && xterm.IsTerminal(0) && xterm.IsTerminal(2) {
		inv.interactive = true
	}

	// A relay that has started this process has left it a socket.
	client := capture.Connect(lookup(environ)(capture.Variable))
	environ = slices.DeleteFunc(environ, func(entry string) bool {
		return strings.HasPrefix(entry, capture.Variable+"=")
	})
	// The fixes that copsh explain runs have output to capture too.
	inv.assisted = client != nil || inv.isTypedByPerson(environ) || inv.subcommand() == "explain"
	if client == nil && inv.assisted && wantsCapture(environ) {
		client = capture.Join()
		if client == nil && inv.mayStartRelay() {
			if status, wasRelay := runAsRelay(inv, args, environ); wasRelay {
				return status
			}
		}
	}

	h := host.New()
	regular["copsh"] = h.Builtin
	if client != nil {
		h.UseCapture(client)
		defer client.ReleaseForeground()
	}
	defer h.Close()
	return run(inv, interp.New(inv.config(environ, regular)), h)
}

func printError(shellName string, err error) {
	fmt.Fprintf(os.Stderr, "%s: %v\n", filepath.Base(shellName), err)
}

// lookup returns a function that finds a variable in an environment.
func lookup(environ []string) config.Env {
	return func(name string) string {
		for _, entry := range environ {
			if key, value, _ := strings.Cut(entry, "="); key == name {
				return value
			}
		}
		return ""
	}
}

// run applies the command line's options to a new shell, and runs a subcommand or the shell itself.
func run(inv *invocation, sh *interp.Shell, h *host.Host) int {
	sh.Set("COPSH_VERSION", copsh.Version)
	h.InstallEditor(sh)
	h.Install(sh)
	if inv.restricted {
		sh.DropImportedState()
	}
	if inv.calledAs("sh") {
		sh.SetOption("posix", false, true)
	}
	for _, o := range inv.options {
		if !sh.SetOption(o.name, o.shopt, o.on) {
			printError(inv.name, fmt.Errorf("%s: invalid option name", o.name))
			return statusMisuse
		}
	}
	if inv.subcommand() != "" {
		return runSubcommand(inv, sh, h)
	}
	return runShell(inv, sh, h)
}

// runSubcommand runs `copsh ask ...` and the like, with no start-up files.
func runSubcommand(inv *invocation, sh *interp.Shell, h *host.Host) int {
	if inv.restricted {
		sh.Restrict()
	}
	args := append([]string{"copsh"}, inv.operands...)
	sh.RunTopLevel(func() { sh.SetStatus(h.RunSubcommand(sh, args)) })
	return sh.Close()
}

func runShell(inv *invocation, sh *interp.Shell, h *host.Host) int {
	if inv.noAssist {
		sh.Set("COPSH_ASSIST", "false")
	}
	var interactive *session
	if inv.interactive {
		interactive = newSession(inv, sh, h)
	}
	readStartupFiles(inv, sh, h)
	// As in bash, the start-up files of a restricted shell are not restricted.
	if inv.restricted {
		sh.Restrict()
	}

	if !sh.Ended() {
		switch {
		case inv.command:
			runCommand(inv, sh, h)
		case !inv.fromStdin:
			sh.RunScript(inv.operands[0], inv.name)
		case inv.interactive:
			interactive.loop()
		default:
			sh.RunInput()
		}
	}

	if inv.login && sh.Ended() {
		sh.RunLogoutFile(sh.ExpandTilde("~/.bash_logout"))
	}
	status := sh.Close()
	if inv.assisted {
		reportLostKeys(inv.name, h.UI(sh).Keys.Close())
	}
	return status
}

// runCommand runs the text after -c.
func runCommand(inv *invocation, sh *interp.Shell, h *host.Host) {
	line := inv.operands[0]
	if question, isQuestion := copilot.ParseQuestion(line); isQuestion {
		h.Ask(sh, question)
		return
	}
	if inv.assisted {
		sh.Set("BASH_EXECUTION_STRING", line)
		h.Run(sh, line)
		return
	}
	sh.Hinter = h
	sh.RunString(line)
}
