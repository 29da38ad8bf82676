package builtins

import (
	"fmt"
	"slices"
	"strings"

	"copsh/interp"
)

// stackArguments are the arguments of dirs, pushd and popd, among which +N and -N are no options.
type stackArguments struct {
	letters  string
	index    int // -1 if none was given
	operands []string
}

func readStackArguments(sh *interp.Shell, args []string, letters string) (a stackArguments, status int) {
	a.index = -1
	size := len(sh.DirStack())
	for i, arg := range args[1:] {
		switch n, isNumber := integer(arg); {
		case arg == "--":
			a.operands = append(a.operands, args[i+2:]...)
			return a, 0
		case len(arg) < 2 || arg[0] != '-' && arg[0] != '+':
			a.operands = append(a.operands, arg)
		case isNumber:
			a.index = n
			if arg[0] == '-' {
				a.index += size - 1
			}
			if a.index < 0 || a.index >= size {
				return a, outOfRange(sh, args[0], arg)
			}
		case arg == "--help":
			help(sh, []string{"help", args[0]})
			return a, misuse
		case len(arg) == 2 && arg[0] == '-' && strings.Contains(letters, arg[1:]):
			a.letters += arg[1:]
		default:
			sh.Errorf("%s: %s: invalid number", args[0], arg)
			return a, usage(sh, args[0])
		}
	}
	return a, 0
}

func outOfRange(sh *interp.Shell, name, index string) int {
	if len(sh.DirStack()) == 1 {
		return sh.Errorf("%s: directory stack empty", name)
	}
	if name == "dirs" {
		index = index[1:]
	}
	return sh.Errorf("%s: %s: directory stack index out of range", name, index)
}

func (a stackArguments) has(letter string) bool { return strings.Contains(a.letters, letter) }

func dirs(sh *interp.Shell, args []string) int {
	a, status := readStackArguments(sh, args, "clpv")
	switch {
	case status != 0:
		return status
	case len(a.operands) > 0:
		sh.Errorf("dirs: %s: invalid option", a.operands[0])
		return usage(sh, "dirs")
	case a.has("c"):
		sh.SetDirStack(nil)
		return 0
	}
	stack := sh.DirStack()
	for i := range stack {
		if !a.has("l") {
			stack[i] = sh.AbbreviateHome(stack[i])
		}
		if a.has("v") {
			stack[i] = fmt.Sprintf("%2d  %s", i, stack[i])
		}
	}
	if a.index >= 0 {
		stack = stack[a.index : a.index+1]
	}
	if !a.has("v") && !a.has("p") {
		stack = []string{strings.Join(stack, " ")}
	}
	return printLines(sh, "dirs", stack)
}

func pushd(sh *interp.Shell, args []string) int {
	a, status := readStackArguments(sh, args, "n")
	stack := sh.DirStack()
	switch {
	case status != 0:
		return status
	case len(a.operands) > 1:
		return sh.Errorf("pushd: too many arguments")
	case a.index >= 0:
		stack = slices.Concat(stack[a.index:], stack[:a.index])
		if a.has("n") {
			sh.SetDirStack(stack[1:])
			return 0
		}
	case len(a.operands) == 0 && a.has("n"):
		return 0
	case len(a.operands) == 1 && a.has("n"):
		stack = slices.Insert(stack, 1, a.operands[0])
	case len(a.operands) == 1 && a.operands[0] == "-":
		stack = slices.Insert(stack, 0, sh.Get("OLDPWD"))
	case len(a.operands) == 1:
		stack = slices.Insert(stack, 0, a.operands[0])
	case len(stack) == 1:
		return sh.Errorf("pushd: no other directory")
	default:
		stack[0], stack[1] = stack[1], stack[0]
	}
	return adoptStack(sh, "pushd", stack, !a.has("n"))
}

func popd(sh *interp.Shell, args []string) int {
	a, status := readStackArguments(sh, args, "n")
	stack := sh.DirStack()
	switch {
	case status != 0:
		return status
	case len(a.operands) > 0:
		sh.Errorf("popd: %s: invalid argument", a.operands[0])
		return usage(sh, "popd")
	case len(stack) == 1:
		return sh.Errorf("popd: directory stack empty")
	}
	index := max(a.index, 0)
	if index == 0 && a.has("n") {
		index = 1
	}
	return adoptStack(sh, "popd", slices.Delete(stack, index, index+1), index == 0)
}

func adoptStack(sh *interp.Shell, name string, stack []string, move bool) int {
	if move && (sh.RefuseIfRestricted(name) || searchAndChange(sh, name, stack[0], sh.Option("physical")) != 0) {
		return 1
	}
	sh.SetDirStack(stack[1:])
	return dirs(sh, []string{"dirs"})
}
