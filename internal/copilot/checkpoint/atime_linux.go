package checkpoint

import "golang.org/x/sys/unix"

// keepAccessTime is the flag of open(2) with which reading leaves a file's atime alone. Only its owner may use it.
const keepAccessTime = unix.O_NOATIME
