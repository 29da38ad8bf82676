package builtins

import (
	"cmp"
	"path/filepath"
	"strings"

	"copsh/interp"
	"copsh/interp/text"
)

// cd changes the directory: to $HOME with no operand, and to $OLDPWD for "-".
func cd(sh *interp.Shell, args []string) int {
	if sh.RefuseIfRestricted("cd") {
		return 1
	}
	flags, operands, ok := sh.ParseFlags(args, "LPe")
	if !ok {
		return statusUsage
	}
	physical := wantsPhysical(sh, flags)
	var status int
	switch {
	case len(operands) > 1:
		return sh.Errorf("cd: too many arguments")
	case len(operands) == 0:
		status = changeToVariable(sh, "HOME", physical)
	case operands[0] == "-":
		status = changeToVariable(sh, "OLDPWD", physical)
	default:
		status = searchAndChange(sh, "cd", operands[0], physical)
	}
	// `cd -Pe` also fails if the name of the new directory cannot be found out.
	if status == 0 && physical && flags.Has('e') && sh.Dir(true) == "" {
		return 1
	}
	return status
}

// wantsPhysical reports whether symbolic links are to be resolved. The last of -L and -P decides, or else set -P.
func wantsPhysical(sh *interp.Shell, flags interp.Flags) bool {
	if letter := flags.Last("LP"); letter != 0 {
		return letter == 'P'
	}
	return sh.Option("physical")
}

// changeToVariable goes to the directory in $HOME or $OLDPWD. For $OLDPWD it prints that too.
func changeToVariable(sh *interp.Shell, variable string, physical bool) int {
	dir, set := sh.Lookup(variable)
	if !set {
		return sh.Errorf("cd: %s not set", variable)
	}
	status := changeDirectory(sh, "cd", dir, physical)
	if status == 0 && variable == "OLDPWD" {
		sh.Print("cd", dir+"\n")
	}
	return status
}

// searchAndChange goes to a directory that the user has named. If it was found through $CDPATH, cdable_vars or
// cdspell, its path is printed.
func searchAndChange(sh *interp.Shell, builtin, dir string, physical bool) int {
	if target, found := searchCDPath(sh, dir); found {
		status := changeDirectory(sh, builtin, target, physical)
		if status != 0 {
			return status
		}
		if !physical {
			target = sh.Dir(false)
		}
		sh.Print(builtin, target+"\n")
		return 0
	}
	err := enterDirectory(sh, dir, physical)
	if err == nil {
		return recordDirectory(sh)
	}
	for _, guess := range guessDirectories(sh, dir) {
		err = enterDirectory(sh, guess, physical)
		if err == nil {
			sh.Print(builtin, guess+"\n")
			return recordDirectory(sh)
		}
	}
	return reportBadDirectory(sh, builtin, dir, err)
}

// searchCDPath looks for a directory in $CDPATH.
func searchCDPath(sh *interp.Shell, dir string) (target string, found bool) {
	first, _, _ := strings.Cut(dir, "/")
	if first == "" || first == "." || first == ".." {
		return "", false
	}
	for base := range strings.SplitSeq(sh.Get("CDPATH"), ":") {
		candidate := strings.TrimSuffix(sh.ExpandTilde(cmp.Or(base, ".")), "/") + "/" + dir
		if sh.IsDir(candidate + "/.") {
			// An empty entry stands for the current directory, which is entered as if there were no $CDPATH.
			return candidate, base != ""
		}
	}
	return "", false
}

// guessDirectories returns what cdable_vars and cdspell try in place of a directory that cannot be entered.
func guessDirectories(sh *interp.Shell, dir string) (guesses []string) {
	if sh.Option("cdable_vars") && interp.IsName(dir) {
		if value, set := sh.Lookup(dir); set {
			guesses = append(guesses, value)
		}
	}
	if sh.Option("cdspell") && sh.RunsUsersCommand() {
		if corrected, ok := text.CorrectPath(sh.Path("."), dir); ok {
			guesses = append(guesses, corrected)
		}
	}
	return guesses
}

// changeDirectory goes to dir, and returns the status.
func changeDirectory(sh *interp.Shell, builtin, dir string, physical bool) int {
	if err := enterDirectory(sh, dir, physical); err != nil {
		return reportBadDirectory(sh, builtin, dir, err)
	}
	return recordDirectory(sh)
}

func reportBadDirectory(sh *interp.Shell, builtin, dir string, err error) int {
	return sh.Errorf("%s: %s: %s", builtin, sh.Locale().Printable(dir), interp.ErrorText(err))
}

// enterDirectory goes to dir, without changing any variable.
func enterDirectory(sh *interp.Shell, dir string, physical bool) error {
	target := cmp.Or(dir, ".")
	if !physical {
		// Except in POSIX mode, a logical path that leads nowhere is tried as a physical one.
		logical, exists := logicalPath(sh, dir)
		if exists || sh.Option("posix") && filepath.IsAbs(logical) {
			target = logical
		} else {
			physical = true
		}
	}
	return sh.Chdir(target, physical)
}

// recordDirectory updates $PWD and $OLDPWD after a move. It fails if either is readonly.
func recordDirectory(sh *interp.Shell) int {
	old, hadOld := sh.Lookup("PWD")
	setOld := sh.Set("OLDPWD", old)
	if !hadOld {
		sh.Unset("OLDPWD")
	}
	setNew := sh.Set("PWD", sh.Dir(false))
	if !setOld || !setNew {
		return 1
	}
	return 0
}

// logicalPath makes dir absolute without resolving symbolic links, and reports whether the result is a directory.
// Each .. removes the name before it, which has to be a directory too.
func logicalPath(sh *interp.Shell, dir string) (path string, exists bool) {
	path = sh.Dir(false)
	start := path
	if filepath.IsAbs(dir) {
		path = "/"
		start = dir
	}
	// POSIX lets exactly two slashes at the start have a meaning of their own, so they are kept.
	keepsTwoSlashes := strings.HasPrefix(start, "//") && !strings.HasPrefix(start, "///")
	for name := range strings.SplitSeq(dir, "/") {
		if name == ".." && !sh.IsDir(path) {
			return path + "/..", false
		}
		path = filepath.Join(path, name)
	}
	if keepsTwoSlashes {
		path = "/" + path
	}
	return path, filepath.IsAbs(path) && sh.IsDir(path)
}

// pwd prints the current directory. In POSIX mode it checks that the logical name is still right, and -P sets $PWD.
func pwd(sh *interp.Shell, args []string) int {
	flags, _, ok := sh.ParseFlags(args, "LP")
	if !ok {
		return statusUsage
	}
	dir := sh.Dir(wantsPhysical(sh, flags))
	posix := sh.Option("posix")
	if posix && !sh.CompareFiles("-ef", dir, ".") {
		dir = sh.Dir(true)
	}
	if dir == "" {
		sh.PrintStderr("pwd: error retrieving current directory: getcwd: cannot access parent directories: " +
			"No such file or directory\n")
		return 1
	}
	if posix && flags.Has('P') {
		ok := sh.Set("PWD", dir)
		if !ok {
			return 1
		}
	}
	return sh.Print("pwd", dir+"\n")
}
