package shell

import (
	"os"

	"copsh/internal/copilot/agent/console"
	"copsh/interp"
	"copsh/shell/agentshell"
	"copsh/shell/capture"
	"copsh/shell/host"
)

// runHelper runs one of the processes that copsh starts for its own use, if this is one. docs/architecture.md has a
// diagram of them.
func runHelper(regular map[string]interp.Builtin, args, environ []string) (status int, isHelper bool) {
	if capture.RunHelper(lookup(environ)) {
		return 0, true
	}

	var err error
	switch {
	case os.Getenv(interp.SubshellVariable) != "":
		status, err = runSubshell(regular)
	case len(args) == 3 && args[1] == console.KeeperFlag:
		status, err = console.RunKeeper(args[2])
	case len(args) == 2 && args[1] == console.EntryFlag:
		status, err = 1, console.EnterSandbox()
	case len(args) == 3 && args[1] == console.ShellFlag:
		regular["copsh"] = host.New().Builtin
		status, err = agentshell.Run(regular, environ, args[2])
	default:
		return 0, false
	}
	if err != nil {
		printError(args[0], err)
	}
	return status, true
}

// runSubshell runs a subshell that needed a process of its own, with the state that its parent sends.
func runSubshell(regular map[string]interp.Builtin) (int, error) {
	if socket := os.Getenv(console.Variable); socket != "" {
		// The parent is the agent's shell, so this one has to ask the agent too.
		regular["copsh"] = host.New().Builtin
		guard := func(sh *interp.Shell) { agentshell.Guard(sh, socket) }
		return interp.RunSubshellProcess(agentshell.GuardKill(regular, socket), guard)
	}
	h := host.NewForSubshell()
	regular["copsh"] = h.Builtin
	defer h.ReturnKeys()
	return interp.RunSubshellProcess(regular, h.Install)
}
