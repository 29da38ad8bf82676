package builtins

import (
	"fmt"
	"slices"
	"strings"

	"copsh/interp"
)

// stackArguments are the arguments of dirs, pushd and popd. They cannot be read with [interp.Shell.ParseFlags], because
// +N and -N are no options: they pick an entry of the stack, counting from its top and from its bottom.
type stackArguments struct {
	letters  string // of the options
	index    int    // the entry that was picked, from the top; -1 if none was
	operands []string
}

func (a stackArguments) has(letter byte) bool { return strings.IndexByte(a.letters, letter) >= 0 }

// parseStackArguments reads the arguments of a builtin whose options are letters. If the status is not 0, it has
// printed an error or the help, and the builtin is to return that status.
func parseStackArguments(sh *interp.Shell, args []string, letters string) (a stackArguments, status int) {
	builtin := args[0]
	args = args[1:]
	a.index = -1
	size := len(sh.DirStack())
	for i, arg := range args {
		n, isNumber := parseInt(arg)
		hasSign := len(arg) >= 2 && (arg[0] == '-' || arg[0] == '+')
		switch {
		case arg == "--":
			a.operands = append(a.operands, args[i+1:]...)
			return a, 0
		case !hasSign:
			a.operands = append(a.operands, arg)
		case isNumber:
			a.index = n
			if arg[0] == '-' {
				a.index += size - 1
			}
			if a.index < 0 || a.index >= size {
				return a, reportBadStackIndex(sh, builtin, arg)
			}
		case arg == "--help":
			help(sh, []string{"help", builtin})
			return a, statusUsage
		case len(arg) == 2 && arg[0] == '-' && strings.Contains(letters, arg[1:]):
			a.letters += arg[1:]
		default:
			sh.Errorf("%s: %s: invalid number", builtin, arg)
			return a, sh.Usage(builtin)
		}
	}
	return a, 0
}

func reportBadStackIndex(sh *interp.Shell, builtin, index string) int {
	if len(sh.DirStack()) == 1 {
		return sh.Errorf("%s: directory stack empty", builtin)
	}
	if builtin == "dirs" {
		// Only here does bash leave out the sign.
		index = index[1:]
	}
	return sh.Errorf("%s: %s: directory stack index out of range", builtin, index)
}

// dirs prints the directory stack, whose first entry is the current directory, or with -c clears it.
func dirs(sh *interp.Shell, args []string) int {
	a, status := parseStackArguments(sh, args, "clpv")
	switch {
	case status != 0:
		return status
	case len(a.operands) > 0:
		sh.Errorf("dirs: %s: invalid option", a.operands[0])
		return sh.Usage("dirs")
	case a.has('c'):
		sh.SetDirStack(nil)
		return 0
	}
	stack := sh.DirStack()
	for i := range stack {
		if !a.has('l') {
			stack[i] = sh.AbbreviateHome(stack[i])
		}
		if a.has('v') {
			stack[i] = fmt.Sprintf("%2d  %s", i, stack[i])
		}
	}
	if a.index >= 0 {
		stack = stack[a.index : a.index+1]
	}
	if a.has('v') || a.has('p') {
		return printLines(sh, "dirs", stack)
	}
	return sh.Print("dirs", strings.Join(stack, " ")+"\n")
}

// pushd puts a directory on the stack, rotates an entry to the top, or with no argument swaps the top two. It then
// goes to the top entry. With -n it stays where it is.
func pushd(sh *interp.Shell, args []string) int {
	a, status := parseStackArguments(sh, args, "n")
	if status != 0 {
		return status
	}
	stack := sh.DirStack()
	stays := a.has('n')
	switch {
	case len(a.operands) > 1:
		return sh.Errorf("pushd: too many arguments")
	case a.index >= 0:
		stack = slices.Concat(stack[a.index:], stack[:a.index])
		if stays {
			// bash does not print the stack here.
			sh.SetDirStack(stack[1:])
			return 0
		}
	case len(a.operands) == 1 && stays:
		stack = slices.Insert(stack, 1, a.operands[0])
	case len(a.operands) == 1 && a.operands[0] == "-":
		stack = slices.Insert(stack, 0, sh.Get("OLDPWD"))
	case len(a.operands) == 1:
		stack = slices.Insert(stack, 0, a.operands[0])
	case stays:
		return 0
	case len(stack) == 1:
		return sh.Errorf("pushd: no other directory")
	default:
		stack[0], stack[1] = stack[1], stack[0]
	}
	return replaceStack(sh, "pushd", stack, !stays)
}

// popd removes an entry from the stack. If that was the top one, it goes to the next.
func popd(sh *interp.Shell, args []string) int {
	a, status := parseStackArguments(sh, args, "n")
	stack := sh.DirStack()
	switch {
	case status != 0:
		return status
	case len(a.operands) > 0:
		sh.Errorf("popd: %s: invalid argument", a.operands[0])
		return sh.Usage("popd")
	case len(stack) == 1:
		return sh.Errorf("popd: directory stack empty")
	}
	index := max(a.index, 0)
	if index == 0 && a.has('n') {
		// The current directory stays, so the entry below it goes.
		index = 1
	}
	stack = slices.Delete(stack, index, index+1)
	return replaceStack(sh, "popd", stack, index == 0)
}

// replaceStack stores a new stack and prints it. If goToTop is set it first changes to the top entry, and keeps the
// old stack if that fails.
func replaceStack(sh *interp.Shell, builtin string, stack []string, goToTop bool) int {
	if goToTop {
		if sh.RefuseIfRestricted(builtin) {
			return 1
		}
		status := searchAndChange(sh, builtin, stack[0], sh.Option("physical"))
		if status != 0 {
			return 1
		}
	}
	sh.SetDirStack(stack[1:])
	return dirs(sh, []string{"dirs"})
}
