package builtins

import (
	"cmp"
	"path/filepath"
	"strings"

	"copsh/interp"
)

func wantsPhysical(sh *interp.Shell, flags interp.Flags) bool {
	return flags.Last("LP") == 'P' || flags.Last("LP") == 0 && sh.Option("physical")
}

func cd(sh *interp.Shell, args []string) int {
	if sh.RefuseIfRestricted("cd") {
		return 1
	}
	flags, args, ok := sh.Flags(args, "LPe")
	switch {
	case !ok:
		return misuse
	case len(args) > 1:
		return sh.Errorf("cd: too many arguments")
	}
	var dir, variable string
	switch {
	case len(args) == 0:
		variable = "HOME"
	case args[0] == "-":
		variable = "OLDPWD"
	default:
		dir = args[0]
	}
	if variable != "" {
		dir, ok = sh.Lookup(variable)
		if !ok {
			return sh.Errorf("cd: %s not set", variable)
		}
	}
	physical := wantsPhysical(sh, flags)
	var status int
	if variable == "" {
		status = searchAndChange(sh, "cd", dir, physical)
	} else {
		status = changeDirectory(sh, "cd", dir, physical)
	}
	if status == 0 && variable == "OLDPWD" {
		sh.Print("cd", dir+"\n")
	}
	if status == 0 && physical && flags.Has('e') && sh.Dir(true) == "" {
		return 1
	}
	return status
}

// searchAndChange goes to a directory that $CDPATH or a variable may lead to, and says where if one has.
func searchAndChange(sh *interp.Shell, name, dir string, physical bool) int {
	target, show := dir, false
	if first, _, _ := strings.Cut(dir, "/"); first != "" && first != "." && first != ".." {
		for base := range strings.SplitSeq(sh.Get("CDPATH"), ":") {
			candidate := strings.TrimSuffix(sh.ExpandTilde(cmp.Or(base, ".")), "/") + "/" + dir
			if sh.IsDir(candidate + "/.") {
				if base != "" {
					target, show = candidate, true
				}
				break
			}
		}
		if interp.IsName(dir) && sh.Option("cdable_vars") && !sh.IsDir(target) && sh.IsDir(sh.Get(dir)) {
			target, show = sh.Get(dir), true
		}
	}
	status := changeDirectory(sh, name, target, physical)
	switch {
	case status != 0 || !show:
	case physical:
		sh.Print(name, target+"\n")
	default:
		sh.Print(name, sh.Dir(false)+"\n")
	}
	return status
}

func changeDirectory(sh *interp.Shell, name, dir string, physical bool) int {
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
	old, hadOld := sh.Lookup("PWD")
	if err := sh.Chdir(target, physical); err != nil {
		return sh.Errorf("%s: %s: %s", name, sh.Locale().Printable(dir), interp.ErrorText(err))
	}
	keptOld := sh.Set("OLDPWD", old)
	if !hadOld {
		sh.Unset("OLDPWD")
	}
	if !sh.Set("PWD", sh.Dir(false)) || !keptOld {
		return 1
	}
	return 0
}

// logicalPath takes each .. to undo the name before it, which has to be a directory.
func logicalPath(sh *interp.Shell, dir string) (string, bool) {
	path := sh.Dir(false)
	if filepath.IsAbs(dir) {
		path = "/"
	}
	// POSIX lets exactly two slashes at the start mean something else than one.
	start := cmp.Or(dir[:len(dir)-len(strings.TrimLeft(dir, "/"))], path)
	doubled := strings.HasPrefix(start, "//") && !strings.HasPrefix(start, "///")
	for name := range strings.SplitSeq(dir, "/") {
		if name == ".." && !sh.IsDir(path) {
			return path + "/..", false
		}
		path = filepath.Join(path, name)
	}
	if doubled {
		path = "/" + path
	}
	return path, filepath.IsAbs(path) && sh.IsDir(path)
}

func pwd(sh *interp.Shell, args []string) int {
	flags, _, ok := sh.Flags(args, "LP")
	if !ok {
		return misuse
	}
	dir, posix := sh.Dir(wantsPhysical(sh, flags)), sh.Option("posix")
	if posix && !sh.CompareFiles("-ef", dir, ".") {
		dir = sh.Dir(true)
	}
	if dir == "" {
		sh.PrintStderr("pwd: error retrieving current directory: getcwd: cannot access parent directories: " +
			"No such file or directory\n")
		return 1
	}
	if posix && flags.Has('P') && !sh.Set("PWD", dir) {
		return 1
	}
	return sh.Print("pwd", dir+"\n")
}
