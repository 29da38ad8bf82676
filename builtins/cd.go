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
	flags, args, ok := sh.Flags(args, "LPe")
	switch {
	case !ok:
		return usage(sh, "cd")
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
		if dir, ok = sh.Lookup(variable); !ok {
			return sh.Errorf("cd: %s not set", variable)
		}
	}
	return changeDirectory(sh, "cd", dir, wantsPhysical(sh, flags), variable == "OLDPWD")
}

func changeDirectory(sh *interp.Shell, name, dir string, physical, show bool) int {
	target := dir
	if first, _, _ := strings.Cut(dir, "/"); first != "" && first != "." && first != ".." {
		for base := range strings.SplitSeq(sh.Get("CDPATH"), ":") {
			if candidate := cmp.Or(base, ".") + "/" + dir; sh.IsDir(candidate) {
				target, show = candidate, show || base != ""
				break
			}
		}
		if value := sh.Get(dir); value != "" && !sh.IsDir(target) && sh.Option("cdable_vars") {
			target, show = value, true
		}
	}
	if logical, ok := logicalPath(sh, target); ok && !physical {
		target = logical
	} else {
		target, physical = cmp.Or(target, "."), true
	}
	old := sh.Get("PWD")
	if err := sh.Chdir(target, physical); err != nil {
		return sh.Errorf("%s: %s: %s", name, dir, interp.Reason(err))
	}
	if show {
		sh.Print(name, sh.Dir(false)+"\n")
	}
	if !sh.Set("OLDPWD", old) || !sh.Set("PWD", sh.Dir(false)) {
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
	for name := range strings.SplitSeq(dir, "/") {
		if name == ".." && !sh.IsDir(path) {
			return "", false
		}
		path = filepath.Join(path, name)
	}
	if strings.HasPrefix(dir, "//") && !strings.HasPrefix(dir, "///") {
		path = "/" + path
	}
	return path, filepath.IsAbs(path) && sh.IsDir(path)
}

func pwd(sh *interp.Shell, args []string) int {
	flags, _, ok := sh.Flags(args, "LP")
	if !ok {
		return usage(sh, "pwd")
	}
	dir := sh.Dir(wantsPhysical(sh, flags))
	if dir == "" {
		return sh.Errorf("pwd: error retrieving current directory: No such file or directory")
	}
	return sh.Print("pwd", dir+"\n")
}
