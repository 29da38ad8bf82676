package risk

import (
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
)

// hazard returns the kind of harm that one command may do, or None. It does not look at a command that this one runs.
func hazard(c cmdline.Command) Kind {
	args := c.Args[1:]
	switch {
	case c.Is("sudo", "doas", "su", "pkexec"):
		return AsRoot
	case isDiskTool(c) || writtenDisk(c) != "":
		return OverwritesDisk
	case c.Is("rm", "shred", "unlink", "truncate", "srm"),
		c.Is("find") && c.Has("-delete"),
		c.Is("rsync") && hasArgWithPrefix(args, "--del"):
		return DeletesFiles
	case c.Is("dd") && (c.Has("of") || len(args) == 0):
		return OverwritesFile
	case c.Is("shutdown", "reboot", "halt", "poweroff"),
		c.Is("systemctl") && c.HasVerb("reboot", "poweroff", "halt"):
		return ShutsDown
	case c.Is("kill", "killall", "pkill") && !c.Has("-l", "-0"):
		return EndsProcesses
	case changesPermissionsOfTree(c):
		return ChangesPermissions
	case c.Is("crontab") && c.Has("-r"):
		return DeletesCrontab
	case c.Is("userdel", "dropdb"),
		c.Is("terraform", "tofu", "pulumi") && c.HasVerb("destroy"),
		c.Is("kubectl", "helm") && c.HasVerb("delete", "uninstall"):
		return DeletesResources
	case c.Is("docker", "podman", "docker-compose") && deletesContainers(c):
		return DeletesContainers
	case c.Is("git"):
		return gitHazard(c)
	}
	return None
}

// diskTools write to whatever disk they are given.
var diskTools = []string{
	"mkfs", "mke2fs", "mkswap", "mkdosfs", "mkntfs", "wipefs", "blkdiscard", "fdisk", "sfdisk", "cfdisk", "gdisk",
	"sgdisk", "parted", "fsck", "e2fsck",
}

// isDiskTool reports whether a program is one of diskTools, or a variant such as /sbin/mkfs.ext4.
func isDiskTool(c cmdline.Command) bool {
	path := c.Args[0]
	name := path[strings.LastIndexByte(path, '/')+1:]
	family, _, _ := strings.Cut(name, ".")
	return slices.Contains(diskTools, family)
}

func changesPermissionsOfTree(c cmdline.Command) bool {
	return c.Is("chmod", "chown", "chgrp") && hasFlag(c.Args[1:], "R", "--recursive")
}

func deletesContainers(docker cmdline.Command) bool {
	// In `docker run alpine rm x`, the rm is not docker's.
	if !docker.HasVerb("run", "exec") && docker.Has("prune", "rm", "rmi") {
		return true
	}
	return docker.Has("down") && docker.Has("-v", "--volumes")
}

func gitHazard(git cmdline.Command) Kind {
	verb := git.Verb()
	if verb == "" {
		return None
	}
	args := git.Args[git.VerbIndex():]
	forced := hasFlag(args, "f", "--force", "--discard-changes")
	switch verb {
	case "push":
		// The refspec +main forces, and :main deletes. --force-with-lease forces too.
		forced = forced || hasArgWithPrefix(args, "+", ":", "--force")
		return when(forced || hasFlag(args, "d", "--delete", "--mirror", "--prune"), RewritesRemote)
	case "reset":
		return when(git.Has("--hard"), DiscardsWork)
	case "clean", "switch", "rm":
		return when(forced, DiscardsWork)
	case "restore":
		return when(!hasFlag(args, "S", "--staged") || hasFlag(args, "W", "--worktree"), DiscardsWork)
	case "checkout":
		isFile := func(path string) bool { return git.Dir.IsFile(path) }
		return when(forced || git.Has("--", ".") || slices.ContainsFunc(git.Objects(), isFile), DiscardsWork)
	case "stash":
		return when(git.Has("drop", "clear"), DiscardsWork)
	case "branch":
		return when(hasFlag(args, "D") || (forced && hasFlag(args, "d", "--delete")), DeletesBranch)
	case "filter-branch", "filter-repo":
		return RewritesHistory
	}
	return None
}

// when returns a kind if a condition holds, and otherwise None.
func when(condition bool, kind Kind) Kind {
	if condition {
		return kind
	}
	return None
}

// hasFlag reports whether one of the letters is in a group of short options, or one of the long options is there.
func hasFlag(args []string, letters string, long ...string) bool {
	for _, arg := range args {
		isShort := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		if (isShort && strings.ContainsAny(arg, letters)) || slices.Contains(long, arg) {
			return true
		}
	}
	return false
}

func hasArgWithPrefix(args []string, prefixes ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return hasAnyPrefix(arg, prefixes) })
}

func hasAnyPrefix(s string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
