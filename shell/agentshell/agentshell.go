// Package agentshell is the shell in the agent's terminal. It has job control and no prompt, reads no start-up files,
// and asks the agent before each risky command, once that command's arguments are expanded.
package agentshell

import (
	"context"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	mvdan "mvdan.cc/sh/v3/interp"

	"copsh/builtins/copsh"
	"copsh/internal/copilot/agent/console"
	"copsh/internal/copilot/risk"
	"copsh/internal/copilot/risk/dryrun"
	"copsh/internal/secret"
	"copsh/internal/sys"
	"copsh/internal/sys/cmdline"
	"copsh/interp"
)

// refused is the status of a command that was not allowed.
const refused = 126

// Run runs the agent's lines until it has gone, or one of them ends the shell.
func Run(regular map[string]interp.Builtin, environ []string, socket string) (int, error) {
	sys.SetName("copsh")
	sh := interp.New(interp.Config{Name: "copsh", Source: "s", Interactive: true, Environ: environ, Builtins: Guarded(regular, socket)})
	sh.Set("COPSH_VERSION", copsh.Version)
	sh.Unset("HISTFILE")
	// A copsh that the agent starts is the user's again.
	sh.Unset(console.Variable)
	sh.PinStandardFiles()
	if err := sh.TakeTerminal(); err != nil {
		return 1, err
	}
	Guard(sh, socket)
	err := console.Serve(socket, func() console.Report { return ready(sh) }, func(o console.Order) bool {
		for name, value := range o.Lent {
			if _, set := sh.Lookup(name); !set {
				sh.Set(name, value)
			}
		}
		if sh.ClearInterrupt(); permitsUnseen(sh, o.Line, socket) {
			sh.RunTyped(o.Line, 1)
		} else {
			sh.SetStatus(refused)
		}
		return !sh.Ended()
	})
	return sh.Close(), err
}

func ready(sh *interp.Shell) console.Report {
	sh.PrintStderr(sh.JobNotices())
	r := console.Report{Pid: os.Getpid(), Status: sh.Status(), Dir: sh.Dir(false), Secrets: map[string]string{}}
	for _, name := range slices.DeleteFunc(sh.VariableNames(""), func(name string) bool { return !secret.Names(name) }) {
		r.Secrets[name] = sh.Get(name)
	}
	return r
}

// permitsUnseen asks beforehand about what no single command shows: a trap, which runs outside the handlers, and a
// download that is piped into an interpreter.
func permitsUnseen(sh *interp.Shell, line, socket string) bool {
	var risks risk.List
	all := risk.Watch(line, copsh.Scene(sh), func(call dryrun.Call) {
		if call.Args[0] == "trap" {
			risks = append(risks, risk.OfCall(call, false)...)
		}
	})
	if all.Has(risk.FromNetwork) && strings.ContainsAny(line, "|(`") {
		risks = append(risks, risk.Risk{Kind: risk.FromNetwork})
	}
	return len(risks) == 0 || console.Permit(socket, line, risks)
}

// Guard makes a shell ask before each risky program. A no gives up the whole line.
func Guard(sh *interp.Shell, socket string) {
	sh.SetHandlers(func(next mvdan.ExecHandlerFunc) mvdan.ExecHandlerFunc {
		return func(ctx context.Context, args []string) error {
			step := interp.StepOf(ctx)
			fed := !step.Shell.UnaryTest('c', "/dev/stdin")
			risks := risk.OfCall(dryrun.Call{Args: args, Dir: step.Dir, Env: mvdan.HandlerCtx(ctx).Env, Source: step.Source}, fed)
			if len(risks) > 0 && !console.Permit(socket, cmdline.Join(args...), risks) {
				return context.Canceled
			}
			return next(ctx, args)
		}
	})
}

// Guarded returns builtins of which kill asks too, unless it only names the shell's own jobs.
func Guarded(regular map[string]interp.Builtin, socket string) map[string]interp.Builtin {
	guarded := maps.Clone(regular)
	guarded["kill"] = func(sh *interp.Shell, args []string) int {
		foreign := slices.ContainsFunc(args[1:], func(arg string) bool {
			pid, err := strconv.Atoi(arg)
			job := sh.Process().Jobs.ByPid(pid)
			// The first number may be the signal's.
			return err == nil && job == nil && (pid >= 0 || arg != args[1] || slices.Contains(args[2:], arg))
		})
		risks := risk.OfCall(dryrun.Call{Args: args, Dir: sh.Dir(false), Env: copsh.Scene(sh).Env}, false)
		if foreign && len(risks) > 0 && !console.Permit(socket, cmdline.Join(args...), risks) {
			return refused
		}
		return regular["kill"](sh, args)
	}
	return guarded
}
