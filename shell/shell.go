// Package shell wires copsh together: its flags, its start-up files and the prompt loop.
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
	"copsh/internal/copilot/agent/console"
	"copsh/interp"
	"copsh/shell/agentshell"
	"copsh/shell/capture"
	"copsh/shell/editor"
	"copsh/shell/host"
)

// misuse is the status for a bad command line.
const misuse = 2

// Main runs copsh on the process's descriptors, and returns its exit status.
func Main(args, environ []string) int { return mainWith(builtins.All(), args, environ) }

func mainWith(regular map[string]interp.Builtin, args, environ []string) int {
	pilot := &copsh.Copilot{}
	regular["copsh"], regular["bind"] = pilot.Builtin, editor.Bind
	if status, isHelper := runHelper(regular, pilot, args, environ); isHelper {
		return status
	}
	inv, err := parseInvocation(args)
	switch {
	case err != nil:
		complain(args[0], fmt.Errorf("%w; see copsh --help", err))
		return misuse
	case inv.wantsHelp:
		fmt.Print(copsh.Usage())
		return 0
	case inv.wantsVersion:
		fmt.Println(inv.version())
		return 0
	}
	inv.interactive = inv.interactive || inv.fromStdin && xterm.IsTerminal(0) && xterm.IsTerminal(2)
	client := capture.Connect(lookup(environ)(capture.Variable))
	environ = slices.DeleteFunc(environ, func(entry string) bool { return strings.HasPrefix(entry, capture.Variable+"=") })
	// The fixes that copsh explain runs have output to capture too.
	assisted := client != nil || inv.isAssisted(environ) || inv.subcommand() == "explain"
	if client == nil && assisted && wantsCapture(environ) {
		client = capture.Join()
		if client == nil && inv.mayStartRelay() {
			status, relayed := runRelayed(inv, args, environ)
			if relayed {
				return status
			}
		}
	}
	if client != nil {
		pilot.Recorder = client
		defer client.Leave()
	}
	c := inv.config()
	c.Environ, c.Builtins = environ, regular
	return run(inv, interp.New(c), pilot, assisted)
}

// runHelper runs one of the processes that copsh starts for its own use, if this is one.
func runHelper(regular map[string]interp.Builtin, pilot *copsh.Copilot, args, environ []string) (status int, isHelper bool) {
	if capture.RunHelper(lookup(environ)) {
		return 0, true
	}
	var err error
	resumed, socket := os.Getenv(interp.ResumeVariable) != "", os.Getenv(console.Variable)
	switch {
	case resumed && socket != "":
		status, err = interp.Resume(agentshell.Guarded(regular, socket), func(sh *interp.Shell) { agentshell.Guard(sh, socket) })
	case resumed:
		pilot.InSubshell = true
		status, err = interp.Resume(regular, func(sh *interp.Shell) { host.Install(sh, pilot) })
	case len(args) == 3 && args[1] == console.KeeperFlag:
		status, err = console.Keep(args[2])
	case len(args) == 3 && args[1] == console.ShellFlag:
		status, err = agentshell.Run(regular, environ, args[2])
	default:
		return 0, false
	}
	if err != nil {
		complain(args[0], err)
	}
	return status, true
}

func complain(name string, err error) { fmt.Fprintf(os.Stderr, "%s: %v\n", filepath.Base(name), err) }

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

func run(inv *invocation, sh *interp.Shell, pilot *copsh.Copilot, assisted bool) int {
	sh.Set("COPSH_VERSION", copsh.Version)
	installEditor(sh, pilot)
	// Only a typed line passes the handlers, and a script has none unless it calls copsh run.
	assistant := host.Install(sh, pilot)
	defer pilot.Close()
	if inv.restricted {
		sh.DistrustEnvironment()
	}
	if inv.calledAs("sh") {
		sh.SetOption("posix", false, true)
	}
	for _, o := range inv.options {
		if !sh.SetOption(o.name, o.shopt, o.on) {
			complain(inv.name, fmt.Errorf("%s: invalid option name", o.name))
			return misuse
		}
	}
	if inv.subcommand() != "" {
		if inv.restricted {
			sh.Restrict()
		}
		sh.RunTopLevel(func() { sh.SetStatus(pilot.Builtin(sh, append([]string{"copsh"}, inv.operands...))) })
		return sh.Close()
	}
	if inv.noAssist {
		sh.Set("COPSH_ASSIST", "false")
	}
	var s *session
	if inv.interactive {
		s = newSession(inv, sh, assistant)
	}
	readStartupFiles(inv, sh, pilot)
	if inv.restricted {
		sh.Restrict()
	}
	switch {
	case sh.Ended():
	case inv.command:
		runCommand(inv.operands[0], sh, assistant, assisted)
	case !inv.fromStdin:
		sh.RunScript(inv.operands[0], inv.name)
	case inv.interactive:
		s.loop()
	default:
		sh.RunInput()
	}
	if inv.login && sh.Ended() {
		sh.RunLogoutFile(sh.ExpandTilde("~/.bash_logout"))
	}
	status := sh.Close()
	if assisted {
		reportLostKeys(inv.name, pilot.UI(sh).Keys.Close())
	}
	return status
}

func runCommand(line string, sh *interp.Shell, assistant *host.Assistant, assisted bool) {
	q, isQuestion := copsh.Explicit(line)
	switch {
	case isQuestion:
		assistant.Ask(q)
	case assisted:
		sh.Set("BASH_EXECUTION_STRING", line)
		assistant.Run(sh, line)
	default:
		sh.NotFound = copsh.DidYouMean
		sh.RunString(line)
	}
}
