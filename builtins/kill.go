package builtins

import (
	"strconv"
	"strings"
	"syscall"

	"copsh/interp"
	"copsh/interp/proc"
)

// kill sends a signal to processes and jobs, or with -l lists signals. It succeeds if any signal was sent.
func kill(sh *interp.Shell, args []string) int {
	if len(args) > 1 && args[1] == "--help" {
		// ParseFlags prints the help.
		sh.ParseFlags(args, "")
		return statusUsage
	}
	parsed, status := parseKillArguments(sh, args[1:])
	if status != 0 {
		return status
	}
	if parsed.listing {
		return listSignals(sh, parsed.operands)
	}
	sig, ok := signalNumber(sh, parsed.signalName)
	switch {
	case !ok:
		return sh.Errorf("kill: %s: invalid signal specification", parsed.signalName)
	case len(parsed.operands) == 0:
		return sh.Usage("kill")
	}
	status = 1
	for _, target := range parsed.operands {
		result := sendSignal(sh, target, syscall.Signal(sig))
		if result == 0 {
			status = 0
		}
	}
	return status
}

// killArguments are the arguments of kill. They cannot be read with [interp.Shell.ParseFlags], because an option such
// as -TERM or -9 is not a group of letters.
type killArguments struct {
	signalName string // a name or a number
	listing    bool   // -l or -L
	operands   []string
}

// parseKillArguments reads the words after "kill". If the status is not 0, it has printed an error, and kill is to
// return that status.
func parseKillArguments(sh *interp.Shell, words []string) (parsed killArguments, status int) {
	parsed.signalName = "TERM"
	sawSignal := false
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		option := words[0]
		if option == "-?" {
			return parsed, sh.Usage("kill")
		}
		isListOption := option == "-l" || option == "-L"
		if sawSignal && !isListOption && option != "--" {
			// After the signal, a word with a minus is a process group.
			break
		}
		words = words[1:]
		if option == "--" {
			break
		}
		if isListOption {
			parsed.listing = true
			continue
		}
		sawSignal = true
		if option != "-s" && option != "-n" {
			parsed.signalName = attachedSignal(option)
			continue
		}
		if len(words) == 0 {
			return parsed, sh.Errorf("kill: %s: option requires an argument", option)
		}
		parsed.signalName = words[0]
		words = words[1:]
	}
	parsed.operands = words
	return parsed, 0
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
	_, isNumber := proc.ParseNumber(name[1:])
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
