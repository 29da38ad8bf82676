package risk

import (
	"os"
	"strings"

	"copsh/internal/sys/cmdline"
)

// writtenDisk returns the disk device that a command writes to, or "".
func writtenDisk(c cmdline.Command) string {
	for _, path := range overwrittenPaths(c) {
		if path != "" && isDisk(c.Dir.Path(path)) {
			return path
		}
	}
	return ""
}

// overwrittenPaths returns the paths that a command writes to, if it is one that can write to a device.
func overwrittenPaths(c cmdline.Command) []string {
	operands := c.Operands()
	switch {
	case c.Is("dd"):
		return []string{c.Value("of")}
	case c.Is("cp") && len(operands) > 0:
		return operands[len(operands)-1:]
	case c.Is("wipefs"):
		// Without -a or -o it only lists what it finds.
		if hasFlag(c.Args, "ao", "--all", "--offset") && !hasFlag(c.Args, "n", "--no-act") {
			return operands
		}
	case c.Is(">", "tee", "shred"):
		return operands
	case isDiskTool(c):
		repairs := strings.Contains(c.Args[0], "fsck")
		onlyLists := c.Has("-l", "--list", "print", "-p")
		if !repairs && !onlyLists {
			return operands
		}
	}
	return nil
}

// diskPrefixes start the names of disks under /dev, on Linux and macOS.
var diskPrefixes = []string{"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "md", "dm-", "disk", "rdisk", "mapper/"}

// isDisk reports whether an absolute path is a block device, or is named as a disk is.
func isDisk(path string) bool {
	info, err := os.Stat(path)
	if err == nil && info.Mode()&(os.ModeDevice|os.ModeCharDevice) == os.ModeDevice {
		return true
	}
	name, inDev := strings.CutPrefix(path, "/dev/")
	return inDev && hasAnyPrefix(name, diskPrefixes)
}
