package risk

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"copsh/interp/parse"

	"mvdan.cc/sh/v3/syntax"

	"copsh/internal/copilot/risk/dryrun"
	"copsh/internal/sys/cmdline"
	"copsh/internal/sys/workdir"
)

// system are the directories that a machine cannot do without.
const system = "/bin /boot /dev /etc /home /lib /lib64 /opt /root /sbin /srv /usr /usr/bin /usr/lib /var /var/lib " +
	"/Applications /Library /System /Users"

// catastrophe returns what a command would destroy that nobody means to lose, or "".
func catastrophe(call dryrun.Call) string {
	c := cmdline.Command{Args: call.Args, Dir: workdir.Dir(call.Dir)}
	if disk := writtenDisk(c); disk != "" {
		return "overwrites the disk " + disk
	}
	verb, paths, follows := "deletes ", c.Operands(), false
	switch args := c.Args[1:]; {
	case c.Is("rm") && hasFlag(args, "rR", "--recursive"):
	case c.Is("chmod", "chown", "chgrp") && hasFlag(args, "R", "--recursive"):
		verb, follows = "changes the permissions of ", true
	case c.Is("find") && removesAll(args):
		paths = args[:slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") })]
		if len(paths) == 0 {
			paths = []string{"."}
		}
	case c.Is("rsync") && hazard(c) != None && len(paths) > 1 && strings.HasSuffix(paths[len(paths)-2], "/") && !hasFlag(args, "n", "--dry-run"):
		paths = paths[len(paths)-1:]
	default:
		return ""
	}
	if what := precious(call, paths, follows); what != "" {
		return verb + what + emptyVariables(call)
	}
	return ""
}

// removesAll reports whether the arguments of find delete what it finds, with no test to narrow that.
func removesAll(args []string) bool {
	at := slices.IndexFunc(args, func(arg string) bool { return arg == "-delete" || arg == "-exec" })
	return at >= 0 && (args[at] == "-delete" || slices.Contains(args[at:], "rm")) && !slices.ContainsFunc(args[:at], func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !slices.Contains([]string{"-mindepth", "-depth", "-xdev", "-type", "-print"}, arg)
	})
}

// resolved returns where a path leads. As for rm, a link at its end is followed only if a slash comes after it.
func resolved(dir, path string, follows bool) string {
	if !filepath.IsAbs(path) {
		path = dir + "/" + path
	}
	parent, name := filepath.Split(path)
	if follows || name == "." || name == ".." {
		parent, name = path, ""
	}
	if target, err := filepath.EvalSymlinks(parent); err == nil {
		parent = target
	}
	return filepath.Join(parent, name)
}

// precious names the first of some trees that is the machine's or the user's whole, or returns "".
func precious(call dryrun.Call, paths []string, follows bool) string {
	home := call.Env.Get("HOME").String()
	if home != "" {
		home = resolved("/", home, true)
	}
	named := map[string]bool{}
	for _, path := range paths {
		if path != "" && !strings.Contains(path, dryrun.Unknown) && (filepath.IsAbs(path) || !strings.Contains(call.Dir, dryrun.Unknown)) {
			named[resolved(call.Dir, path, follows)] = true
		}
	}
	// A pattern such as ~/* names each entry and not the directory.
	emptied := func(dir string) bool {
		entries, _ := os.ReadDir(dir)
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.Name()[0] == '.' })
		bare := strings.Contains(call.Source, "/*") || slices.Contains(strings.Fields(call.Source), "*") || len(entries) > 2
		return bare && len(entries) > 0 && !slices.ContainsFunc(entries, func(e os.DirEntry) bool {
			return !named[resolved(dir, e.Name(), follows)]
		})
	}
	switch {
	case named["/"] || emptied("/"):
		return "everything on this machine"
	case home != "" && (named[home] || emptied(home)):
		return "your whole home directory, " + home
	}
	for dir := filepath.Dir(home); len(dir) > 1; dir = filepath.Dir(dir) {
		if named[dir] {
			return dir + ", which holds your home directory"
		}
	}
	for dir := range strings.FieldsSeq(system) {
		if named[dir] || named[resolved("/", dir, true)] {
			return "the system's " + dir
		}
	}
	return ""
}

// emptyVariables names the variables of a command that are empty, which is how most catastrophes come about.
func emptyVariables(call dryrun.Call) string {
	var empty []string
	if file := parse.Tree(call.Source); file != nil {
		for n := range syntax.Preorder(file) {
			if p, ok := n.(*syntax.ParamExp); ok && p.Param != nil && p.Exp == nil && syntax.ValidName(p.Param.Value) &&
				call.Env.Get(p.Param.Value).String() == "" {
				if !slices.Contains(empty, "$"+p.Param.Value) {
					empty = append(empty, "$"+p.Param.Value)
				}
			}
		}
	}
	if len(empty) > 1 {
		return ", because " + strings.Join(empty, " and ") + " are empty"
	}
	if len(empty) == 1 {
		return ", because " + empty[0] + " is empty"
	}
	return ""
}

// writtenDisk returns the disk device that a command writes to, or "".
func writtenDisk(c cmdline.Command) string {
	var targets []string
	switch operands := c.Operands(); {
	case c.Is("dd"):
		targets = []string{c.Value("of")}
	case c.Is("cp"):
		targets = operands[max(len(operands)-1, 0):]
	case c.Is("wipefs"):
		if hasFlag(c.Args, "ao", "--all", "--offset") && !hasFlag(c.Args, "n", "--no-act") {
			targets = operands
		}
	case c.Is(">", "tee", "shred") || formats(c) && !strings.Contains(c.Args[0], "fsck") && !c.Has("-l", "--list", "print", "-p"):
		targets = operands
	}
	for _, path := range targets {
		if path != "" && isDisk(c.Dir.Path(path)) {
			return path
		}
	}
	return ""
}

// isDisk reports whether an absolute path is that of a disk device.
func isDisk(path string) bool {
	if info, err := os.Stat(path); err == nil && info.Mode()&(os.ModeDevice|os.ModeCharDevice) == os.ModeDevice {
		return true
	}
	name, ok := strings.CutPrefix(path, "/dev/")
	return ok && slices.ContainsFunc(strings.Fields("sd hd vd xvd nvme mmcblk md dm- disk rdisk mapper/"),
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
