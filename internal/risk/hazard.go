package risk

import (
	"slices"
	"strings"

	"copsh/internal/fix"
)

const (
	overwritesDisk = "overwrites a disk"
	deletesFiles   = "deletes files for good"
)

// formats reports whether a program writes to whatever disk it is given.
func formats(c fix.Command) bool {
	family, _, _ := strings.Cut(c.Args[0][strings.LastIndexByte(c.Args[0], '/')+1:], ".")
	return fix.Among(family, "mkfs mke2fs mkswap mkdosfs mkntfs wipefs blkdiscard fdisk sfdisk cfdisk gdisk sgdisk parted fsck e2fsck")
}

// hazard returns what a command may destroy, or "".
func hazard(c fix.Command) string {
	args := c.Args[1:]
	switch {
	case c.Is("sudo doas su pkexec"):
		return asRoot
	case formats(c) || writtenDisk(c) != "":
		return overwritesDisk
	case c.Is("rm shred unlink truncate srm"):
		return deletesFiles
	case c.Is("dd"):
		return when(c.Has("of") || len(args) == 0, "overwrites a file")
	case c.Is("shutdown reboot halt poweroff"), c.Does("systemctl", "reboot poweroff halt"):
		return "shuts the machine down"
	case c.Is("kill killall pkill"):
		return when(!c.Has("-l -0"), "ends processes")
	case c.Is("chmod chown chgrp"):
		return when(hasFlag(args, "R", "--recursive"), "changes the permissions of a whole tree")
	case c.Is("find"):
		return when(c.Has("-delete"), deletesFiles)
	case c.Is("rsync"):
		return when(slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--del") }), deletesFiles)
	case c.Is("crontab"):
		return when(c.Has("-r"), "deletes the crontab")
	case c.Is("userdel dropdb"), c.Does("terraform tofu pulumi", "destroy"), c.Does("kubectl helm", "delete uninstall"):
		return "deletes what cannot be brought back"
	case c.Is("docker podman docker-compose"):
		return when(
			c.Verb() != "run" && c.Verb() != "exec" && c.Has("prune rm rmi") || c.Has("down") && c.Has("-v --volumes"),
			"deletes containers or their data",
		)
	case c.Is("git"):
		return gitHazard(c)
	}
	return ""
}

func gitHazard(c fix.Command) string {
	const discards = "discards uncommitted work"
	args := c.Args[max(c.VerbIndex(), 0):]
	forced := hasFlag(args, "f", "--force", "--discard-changes")
	switch c.Verb() {
	case "push":
		forced = forced || slices.ContainsFunc(args, func(arg string) bool {
			return strings.HasPrefix(arg, "+") || strings.HasPrefix(arg, ":") || strings.HasPrefix(arg, "--force")
		})
		return when(forced || hasFlag(args, "d", "--delete", "--mirror", "--prune"), "rewrites or deletes history on the remote")
	case "reset":
		return when(c.Has("--hard"), discards)
	case "clean", "switch", "rm":
		return when(forced, discards)
	case "restore":
		return when(!hasFlag(args, "S", "--staged") || hasFlag(args, "W", "--worktree"), discards)
	case "checkout":
		return when(forced || c.Has("-- .") || slices.ContainsFunc(c.Objects(), func(path string) bool { return c.IsFile(path) }), discards)
	case "stash":
		return when(c.Has("drop clear"), discards)
	case "branch":
		return when(hasFlag(args, "D") || forced && hasFlag(args, "d", "--delete"), "deletes a branch that may not be merged")
	case "filter-branch", "filter-repo":
		return "rewrites the whole history"
	}
	return ""
}

func when(condition bool, risk string) string {
	if condition {
		return risk
	}
	return ""
}

// hasFlag reports whether one of the letters is in a group of short options, or one of the long options is there.
func hasFlag(args []string, letters string, long ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		short := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		return short && strings.ContainsAny(arg, letters) || slices.Contains(long, arg)
	})
}
