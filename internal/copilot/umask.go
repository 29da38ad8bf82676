package copilot

import "io/fs"

// umask returns the shell's mask for the permissions of new files.
func (c *Copilot) umask() fs.FileMode { return 0o022 }
