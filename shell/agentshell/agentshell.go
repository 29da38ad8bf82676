// Package agentshell is the shell in the agent's terminal. It has job control and no prompt, and reads no start-up
// files. It takes its lines from the agent over a socket, and asks there before each risky command, once that
// command's arguments are expanded. Start at [Run].
package agentshell

import (
	"os"

	"copsh/builtins/copsh"
	"copsh/internal/copilot/agent/console"
	"copsh/internal/secret"
	"copsh/internal/sys"
	"copsh/interp"
	"copsh/interp/proc"
)

// Run runs the agent's lines until the agent has gone, or one of them ends the shell.
func Run(regular map[string]interp.Builtin, environ []string, socket string) (int, error) {
	sys.SetName("copsh")
	sh := interp.New(interp.Config{
		Name:        "copsh",
		Source:      "s",
		Interactive: true,
		Environ:     environ,
		Builtins:    GuardKill(regular, socket),
	})
	sh.Set("COPSH_VERSION", copsh.Version)
	sh.Unset("HISTFILE")
	// A copsh that the agent starts is an ordinary one.
	sh.Unset(console.Variable)
	sh.PinStandardFiles()
	if err := sh.TakeTerminal(); err != nil {
		return 1, err
	}
	Guard(sh, socket)

	report := func() console.Report { return readyReport(sh) }
	obey := func(order console.RunRequest) (goesOn bool) {
		runOrder(sh, order, socket)
		return !sh.Ended()
	}
	err := console.Serve(socket, report, obey)
	return sh.Close(), err
}

func runOrder(sh *interp.Shell, order console.RunRequest, socket string) {
	for name, value := range order.ExtraEnv {
		if _, isSet := sh.Lookup(name); !isSet {
			sh.Set(name, value)
		}
	}
	sh.ClearInterrupt()
	if !permitsLine(sh, order.Line, socket) {
		sh.SetStatus(statusRefused)
		return
	}
	sh.RunTyped(order.Line, 1)
}

// readyReport tells the agent how the last line ended, and of the secrets that it has to mask from now on.
func readyReport(sh *interp.Shell) console.Report {
	sh.PrintStderr(sh.JobNotices())
	secrets := map[string]string{}
	for _, name := range sh.VariableNames("") {
		if secret.IsSecretName(name) {
			secrets[name] = sh.Get(name)
		}
	}
	report := console.Report{Pid: os.Getpid(), Status: sh.Status(), Dir: sh.Dir(false), Secrets: secrets}
	for _, job := range sh.Process().Jobs.Own() {
		if state := job.State(); state == proc.Running || state == proc.Stopped {
			report.Jobs = append(report.Jobs, job.Pid())
		}
	}
	return report
}
