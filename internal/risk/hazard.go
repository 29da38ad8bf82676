package risk

import (
	"slices"
	"strings"
)

const overwritesDisk = "overwrites a disk"

// hazard returns what a program may destroy with these arguments, or "".
func hazard(name string, args []string) string {
	switch name, _, _ = strings.Cut(name, "."); name {
	case "sudo", "doas", "su":
		return "runs as root"
	case "rm", "shred", "unlink", "truncate":
		return "deletes files for good"
	case "mkfs", "mke2fs", "mkswap", "wipefs", "fdisk", "sfdisk", "parted", "blkdiscard", "fsck":
		return overwritesDisk
	case "shutdown", "reboot", "halt", "poweroff":
		return "shuts the machine down"
	case "kill", "killall", "pkill":
		return "ends processes"
	case "dd", "tee", "cp":
		return when(slices.ContainsFunc(args, func(arg string) bool { return isDisk(strings.TrimPrefix(arg, "of=")) }), overwritesDisk)
	case "chmod", "chown", "chgrp":
		return when(hasFlag(args, "R", "--recursive"), "changes the permissions of a whole tree")
	case "find", "rsync":
		return when(hasFlag(args, "", "-delete", "--delete"), "deletes files for good")
	case "docker", "podman":
		return when(slices.Contains(args, "prune") || slices.Contains(args, "rm"), "deletes containers or their data")
	case "git":
		return gitHazard(args)
	}
	return ""
}

func gitHazard(args []string) string {
	has := func(word string) bool { return slices.Contains(args, word) }
	switch {
	case has("push"):
		forced := slices.ContainsFunc(args, func(arg string) bool {
			return strings.HasPrefix(arg, "+") || strings.HasPrefix(arg, ":") || strings.HasPrefix(arg, "--force")
		})
		return when(forced || hasFlag(args, "fd", "--delete", "--mirror"), "rewrites or deletes history on the remote")
	case has("reset") && has("--hard"), has("clean") && hasFlag(args, "f", "--force"), has("restore") && !has("--staged"),
		has("checkout") && (has("--") || has(".") || hasFlag(args, "f", "--force")), has("stash") && (has("drop") || has("clear")):
		return "discards uncommitted work"
	case has("branch") && hasFlag(args, "D"):
		return "deletes a branch that may not be merged"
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

func isDisk(path string) bool {
	name, ok := strings.CutPrefix(path, "/dev/")
	return ok && slices.ContainsFunc([]string{"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "mapper/"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
