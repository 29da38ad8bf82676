package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"copsh/internal/copilot/risk"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// This file has what the model and the user are told of the sandbox. outside.go has the steps that need more.

// sandboxState is what the agent keeps for a job that has a sandbox.
type sandboxState struct {
	// isOutside is set while the shell is one that runs a single command without the sandbox.
	isOutside bool
}

// sandboxInstructions has a %s for the project.
const sandboxInstructions = "Commands run in a sandbox, with no network and no Unix sockets. " +
	"They can write only in %s and in a private /tmp. Git can commit, but its hooks and config are read-only. " +
	"The rest of the home directory is hidden, secret variables are unset, and files such as .env seem blank.\n" +
	askToGoOutside

const askToGoOutside = `{"action":"run","command":"...","outside":true} asks the user to run one command outside ` +
	`the sandbox. Use it only where the task cannot do without.`

// signsOfConfinement are parts of the errors that programs print when the sandbox stops them, in lower case.
var signsOfConfinement = []string{
	"read-only file system", "erofs", "device or resource busy", "operation not permitted", "no new privileges",
	"network is unreachable", "enetunreach", "connection refused", "econnrefused", "eai_again", "name resolution",
	"could not resolve", "couldn't resolve", "unable to resolve", "couldn't connect", "failed to connect",
	"cannot connect", "offline mode", "--offline was specified",
}

// isConfined reports whether the shell is in a sandbox.
func (a *agent) isConfined() bool { return a.job.Sandbox != nil && !a.sandbox.isOutside }

// describeSandbox returns what the model is told of the sandbox, or "" if there is none. It is the same at each step.
func (a *agent) describeSandbox() string {
	if a.job.Sandbox == nil {
		return ""
	}
	return fmt.Sprintf(sandboxInstructions, a.job.Sandbox.Project())
}

// isHidden reports whether the sandbox keeps a file from the model.
func (a *agent) isHidden(path string) bool {
	if a.job.Sandbox == nil {
		return false
	}
	resolved, err := filepath.EvalSymlinks(path)
	return err != nil || a.job.Sandbox.Hides(resolved)
}

// hasLeftProject reports whether there is a sandbox, and the shell's directory is not in its project. A new shell
// would find something else there.
func (a *agent) hasLeftProject() bool {
	if a.job.Sandbox == nil {
		return false
	}
	resolved, err := filepath.EvalSymlinks(a.dir)
	return err != nil || !workdir.IsInside(resolved, a.job.Sandbox.Project())
}

// renewStaleSandbox is called before each command, since the user may have replaced a file that the sandbox guards.
func (a *agent) renewStaleSandbox() error {
	if !a.console.IsStale() {
		return nil
	}
	a.effect.outcome = "A file that the sandbox guards has changed, so this has run in a new sandbox. " + whatIsLost
	return a.replaceShell()
}

const whatIsLost = "The earlier jobs, variables and files in /tmp are gone."

// explainConfinement tells the model and the user if the command that has ended seems to have met the sandbox.
func (a *agent) explainConfinement() {
	if !a.isConfined() || a.withheld != nil {
		return
	}
	// A pipeline or a list may hide a failure from the status.
	const maxTailBytes = 8000
	output := a.lastFinished.Output()
	tail := strings.ToLower(output[max(len(output)-maxTailBytes, 0):])
	if !slices.ContainsFunc(signsOfConfinement, func(sign string) bool { return strings.Contains(tail, sign) }) {
		return
	}
	a.effect.outcome += "\nThe sandbox may be the cause of that error. " + askToGoOutside
	if a.lastFinished.Status != 0 {
		a.note("that may be the sandbox's doing")
	}
}

// unconfinedRisks returns those risks of a command that the user has to be asked about. In the sandbox that leaves
// only the loss of the project's history, which no checkpoint has.
func (a *agent) unconfinedRisks(command string, risks risk.List) risk.List {
	if !a.isConfined() {
		return risks
	}
	if risks.Has(risk.DeletesFiles) && a.namesHistory(command) {
		return risk.List{{Kind: risk.DeletesFiles, Detail: "deletes git's history, which copsh undo cannot restore"}}
	}
	return nil
}

// namesHistory reports whether a command is an rm of the project's .git, or of a directory that it is in.
func (a *agent) namesHistory(command string) bool {
	rm := cmdline.Command{Args: cmdline.Words(command), Dir: workdir.Dir(a.dir)}
	history := a.job.Sandbox.Project() + "/.git/objects"
	if !rm.Is("rm") || !rm.Dir.IsDir(history) {
		return false
	}
	return slices.ContainsFunc(rm.Operands(), func(operand string) bool {
		path, err := filepath.EvalSymlinks(rm.Dir.Path(operand))
		return err == nil && operand != "" && workdir.IsInside(history, path)
	})
}
