package risk

import (
	"slices"
	"strings"

	"copsh/internal/sys/cmdline"
)

// formats reports whether a program writes to whatever disk it is given.
func formats(c cmdline.Command) bool {
	family, _, _ := strings.Cut(c.Args[0][strings.LastIndexByte(c.Args[0], '/')+1:], ".")
	return slices.Contains([]string{"mkfs", "mke2fs", "mkswap", "mkdosfs", "mkntfs", "wipefs", "blkdiscard", "fdisk", "sfdisk", "cfdisk", "gdisk", "sgdisk", "parted", "fsck", "e2fsck"}, family)
}

// hazard returns what a command may destroy, or None.
func hazard(c cmdline.Command) Kind {
	args := c.Args[1:]
	switch {
	case c.Is("sudo", "doas", "su", "pkexec"):
		return AsRoot
	case formats(c) || writtenDisk(c) != "":
		return OverwritesDisk
	case c.Is("rm", "shred", "unlink", "truncate", "srm"):
		return DeletesFiles
	case c.Is("dd"):
		return when(c.Has("of") || len(args) == 0, OverwritesFile)
	case c.Is("shutdown", "reboot", "halt", "poweroff"), c.Is("systemctl") && c.HasVerb("reboot", "poweroff", "halt"):
		return ShutsDown
	case c.Is("kill", "killall", "pkill"):
		return when(!c.Has("-l", "-0"), EndsProcesses)
	case c.Is("chmod", "chown", "chgrp"):
		return when(hasFlag(args, "R", "--recursive"), ChangesPermissions)
	case c.Is("find"):
		return when(c.Has("-delete"), DeletesFiles)
	case c.Is("rsync"):
		return when(slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--del") }), DeletesFiles)
	case c.Is("crontab"):
		return when(c.Has("-r"), DeletesCrontab)
	case c.Is("userdel", "dropdb"), c.Is("terraform", "tofu", "pulumi") && c.HasVerb("destroy"), c.Is("kubectl", "helm") && c.HasVerb("delete", "uninstall"):
		return DeletesResources
	case c.Is("docker", "podman", "docker-compose"):
		return when(
			c.Verb() != "run" && c.Verb() != "exec" && c.Has("prune", "rm", "rmi") || c.Has("down") && c.Has("-v", "--volumes"),
			DeletesContainers,
		)
	case c.Is("git"):
		return gitHazard(c)
	}
	return None
}

func gitHazard(c cmdline.Command) Kind {
	args := c.Args[max(c.VerbIndex(), 0):]
	forced := hasFlag(args, "f", "--force", "--discard-changes")
	switch c.Verb() {
	case "push":
		forced = forced || slices.ContainsFunc(args, func(arg string) bool {
			return strings.HasPrefix(arg, "+") || strings.HasPrefix(arg, ":") || strings.HasPrefix(arg, "--force")
		})
		return when(forced || hasFlag(args, "d", "--delete", "--mirror", "--prune"), RewritesRemote)
	case "reset":
		return when(c.Has("--hard"), DiscardsWork)
	case "clean", "switch", "rm":
		return when(forced, DiscardsWork)
	case "restore":
		return when(!hasFlag(args, "S", "--staged") || hasFlag(args, "W", "--worktree"), DiscardsWork)
	case "checkout":
		return when(forced || c.Has("--", ".") || slices.ContainsFunc(c.Objects(), func(path string) bool { return c.Dir.IsFile(path) }), DiscardsWork)
	case "stash":
		return when(c.Has("drop", "clear"), DiscardsWork)
	case "branch":
		return when(hasFlag(args, "D") || forced && hasFlag(args, "d", "--delete"), DeletesBranch)
	case "filter-branch", "filter-repo":
		return RewritesHistory
	}
	return None
}

func when(condition bool, risk Kind) Kind {
	if condition {
		return risk
	}
	return None
}

// hasFlag reports whether one of the letters is in a group of short options, or one of the long options is there.
func hasFlag(args []string, letters string, long ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		short := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		return short && strings.ContainsAny(arg, letters) || slices.Contains(long, arg)
	})
}
