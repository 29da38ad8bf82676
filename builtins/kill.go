package builtins

import (
	"strconv"
	"strings"
	"syscall"

	"copsh/interp"
	"copsh/interp/proc"
)

func kill(sh *interp.Shell, args []string) int {
	if len(args) > 1 && args[1] == "--help" {
		sh.Flags(args, "")
		return misuse
	}
	name, named, listing := "TERM", false, false
	operands := args[1:]
	for len(operands) > 0 && strings.HasPrefix(operands[0], "-") {
		option := operands[0]
		if option == "--" {
			operands = operands[1:]
			break
		}
		if option == "-l" || option == "-L" {
			listing, operands = true, operands[1:]
			continue
		}
		if option == "-?" {
			return usage(sh, "kill")
		}
		// After the signal, a word with a minus is a process group.
		if named {
			break
		}
		name, named, operands = attachedSignal(option), true, operands[1:]
		if option == "-s" || option == "-n" {
			if len(operands) == 0 {
				return sh.Errorf("kill: %s: option requires an argument", option)
			}
			name, operands = operands[0], operands[1:]
		}
	}
	if listing {
		return listSignals(sh, operands)
	}
	sig, ok := signalNumber(sh, name)
	switch {
	case !ok:
		return sh.Errorf("kill: %s: invalid signal specification", name)
	case len(operands) == 0:
		return usage(sh, "kill")
	}
	// One that is sent is enough.
	status := 1
	for _, target := range operands {
		status &= sendSignal(sh, target, syscall.Signal(sig))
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

func sendSignal(sh *interp.Shell, target string, sig syscall.Signal) int {
	var err error
	pid, isNumber := integer(target)
	switch {
	case isNumber && pid == int(int32(pid)):
		err = sh.Process().Kill(pid, sig)
	case target == "":
		return sh.Errorf("kill: `': not a pid or valid job spec")
	case !strings.HasPrefix(target, "%"):
		return sh.Errorf("kill: %s: arguments must be process or job IDs", target)
	default:
		j, missing := sh.Process().Jobs.Find(target)
		if missing != nil {
			return sh.Errorf("kill: %v", missing)
		}
		err = j.Signal(sig)
	}
	if err != nil {
		return sh.Errorf("kill: (%s) - %s", target, interp.ErrorText(err))
	}
	return 0
}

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

// translateSignal returns the name for a signal's number or exit status, or the number for its name, or "".
func translateSignal(sh *interp.Shell, spec string) string {
	if n, ok := integer(spec); ok {
		if n > 128 {
			n -= 128
		}
		return proc.SignalName(n)
	}
	if n, ok := signalNumber(sh, spec); ok {
		return strconv.Itoa(n)
	}
	return ""
}
