package builtins

import (
	"strconv"
	"strings"
	"syscall"

	"copsh/interp"
	"copsh/interp/proc"
)

// kill sends a signal to processes and jobs, or with -l lists signals. It succeeds if any signal was sent.
// It reads its own options, because one such as -TERM or -9 is no group of letters.
func kill(sh *interp.Shell, args []string) int {
	if len(args) > 1 && args[1] == "--help" {
		// Flags prints the help.
		sh.ParseFlags(args, "")
		return statusUsage
	}
	signalName := "TERM"
	var sawSignal, listing bool
	operands := args[1:]
	for len(operands) > 0 && strings.HasPrefix(operands[0], "-") {
		option := operands[0]
		if option == "-?" {
			return sh.Usage("kill")
		}
		isListOption := option == "-l" || option == "-L"
		if sawSignal && !isListOption && option != "--" {
			// After the signal, a word with a minus is a process group.
			break
		}
		operands = operands[1:]
		if option == "--" {
			break
		}
		if isListOption {
			listing = true
			continue
		}
		sawSignal = true
		if option != "-s" && option != "-n" {
			signalName = attachedSignal(option)
			continue
		}
		if len(operands) == 0 {
			return sh.Errorf("kill: %s: option requires an argument", option)
		}
		signalName = operands[0]
		operands = operands[1:]
	}
	if listing {
		return listSignals(sh, operands)
	}
	sig, ok := signalNumber(sh, signalName)
	switch {
	case !ok:
		return sh.Errorf("kill: %s: invalid signal specification", signalName)
	case len(operands) == 0:
		return sh.Usage("kill")
	}
	status := 1
	for _, target := range operands {
		result := sendSignal(sh, target, syscall.Signal(sig))
		if result == 0 {
			status = 0
		}
	}
	return status
}

// signalNumber returns the signal that a name or a number stands for. In POSIX mode a name must lack its SIG.
func signalNumber(sh *interp.Shell, spec string) (int, bool) {
	if sh.Option("posix") && strings.HasPrefix(strings.ToUpper(spec), "SIG") {
		return 0, false
	}
	return proc.SignalNumber(spec)
}

// attachedSignal returns the signal in an option such as -TERM, -9, -sTERM or -n9.
func attachedSignal(option string) string {
	name := option[1:]
	if _, ok := proc.SignalNumber(name); ok || len(name) < 2 {
		return name
	}
	_, isNumber := proc.Number(name[1:])
	if name[0] == 's' && !isNumber || name[0] == 'n' && isNumber {
		return name[1:]
	}
	return name
}

// sendSignal signals a pid, a process group or a job. It prints any error, and returns a status.
func sendSignal(sh *interp.Shell, target string, sig syscall.Signal) int {
	var err error
	pid, isNumber := parseInt(target)
	fitsPid := pid == int(int32(pid))
	switch {
	case isNumber && fitsPid:
		err = sh.Process().Kill(pid, sig)
	case target == "":
		return sh.Errorf("kill: `': not a pid or valid job spec")
	case !strings.HasPrefix(target, "%"):
		return sh.Errorf("kill: %s: arguments must be process or job IDs", target)
	default:
		j, findErr := sh.Process().Jobs.Find(target)
		if findErr != nil {
			return sh.Errorf("kill: %v", findErr)
		}
		err = j.Signal(sig)
	}
	if err != nil {
		return sh.Errorf("kill: (%s) - %s", target, interp.ErrorText(err))
	}
	return 0
}

// listSignals is `kill -l`, which lists all signals, or translates between the names and the numbers of some.
func listSignals(sh *interp.Shell, specs []string) (status int) {
	if len(specs) == 0 && sh.Option("posix") {
		return sh.Print("kill", strings.Join(proc.SignalNames(), " ")+"\n")
	}
	if len(specs) == 0 {
		return sh.Print("kill", proc.SignalTable())
	}
	for _, spec := range specs {
		answer := translateSignal(sh, spec)
		if answer == "" {
			status = sh.Errorf("kill: %s: invalid signal specification", spec)
		} else {
			sh.Print("kill", answer+"\n")
		}
	}
	return status
}

// signalStatusBase is added to the number of a signal to give the status of a command that it has ended.
const signalStatusBase = 128

// translateSignal returns the name for a signal's number or exit status, or the number for its name, or "".
func translateSignal(sh *interp.Shell, spec string) string {
	if n, ok := parseInt(spec); ok {
		if n > signalStatusBase {
			n -= signalStatusBase
		}
		return proc.SignalName(n)
	}
	if n, ok := signalNumber(sh, spec); ok {
		return strconv.Itoa(n)
	}
	return ""
}
